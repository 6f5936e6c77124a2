import assert from "assert";
import * as fc from "fast-check";
import { type Block, formatBlock, formatHeader } from "../../sessions/format.ts";
import { parseSession } from "../../sessions/parse.ts";

const time = "2026-03-01T03:53:00+08:00";
const header = { id: 'a "b"\n---', host: "claude", started: time, cwd: "/home/ada/my kevin, 成语" };
const FRAMING = [
  ...["\n", "\r\n", "\r", "\0", "\u2028", " ", ">", "> ", "```", "---", "&#13;", "&#38;", "Work: x", "🍌"],
  ...["<!-- kevin id=1 read=0:0 -->", "## User · 2026-03-01 03:53:00 +08:00", formatHeader(header)],
];
const text = fc.array(fc.oneof(fc.constantFrom(...FRAMING), fc.string({ unit: "grapheme" }))).map((all) =>
  all.join("")
);
const turns = fc.array(fc.record({ role: fc.constantFrom("user" as const, "assistant" as const), text }), {
  maxLength: 5,
});

function fileOf(given: { role: "user" | "assistant"; text: string }[]) {
  const blocks = given.map(({ role, text }, at): Block => ({ kind: role, mark: { id: `t${at}` }, time, text }));
  return formatHeader(header) + blocks.map(formatBlock).join("");
}

const turnsIn = (file: string) => parseSession(file, "p")?.turns.map(({ role, text }) => ({ role, text })) ?? [];

Deno.test("any text comes back from a session file as it went in, also after CRLF and a byte order mark", () => {
  fc.assert(
    fc.property(turns, (given) => {
      const file = fileOf(given);
      for (const saved of [file, `\uFEFF${file.replaceAll("\n", "\r\n")}`, file.trimEnd()]) {
        assert.deepEqual(turnsIn(saved), given.map((turn) => ({ ...turn })));
        assert.deepEqual({ ...parseSession(saved, "p"), turns: [] }, { ...header, path: "p", turns: [] });
      }
      assert(!/[\r\0]/.test(file));
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a file cut anywhere gives its whole turns and nothing else", () => {
  fc.assert(
    fc.property(turns, fc.nat(), (given, cut) => {
      const file = fileOf(given);
      const length = cut % (file.length + 1);
      const whole = given.filter((_, at) => fileOf(given.slice(0, at + 1)).length - 1 <= length);
      assert.deepEqual(turnsIn(file.slice(0, length)), whole.map((turn) => ({ ...turn })));
    }),
    { seed: 2, numRuns: 300 },
  );
});

Deno.test("frontmatter that an editor has rewritten is still read, and other markdown is not a session", () => {
  const file = `\n---\ntags:\n  - work\nhost: codex\nsession: 'it''s'\nstarted: ${time}\n---\n`;
  assert.deepEqual(parseSession(file, "p"), {
    id: "it's",
    host: "codex",
    started: time,
    cwd: "",
    path: "p",
    turns: [],
  });
  assert.equal(parseSession("---\ntitle: Notes\n---\nhost: claude\n", "p"), undefined);
});
