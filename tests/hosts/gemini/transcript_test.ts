import assert from "assert";
import { createHash } from "node:crypto";
import { join } from "path";
import * as fc from "fast-check";
import { briefingNeed } from "../../../hosts/gemini/briefing.ts";
import format from "../../../hosts/gemini/transcript.ts";
import { minimalHome } from "../../sessions/samples.ts";
import { diskWork } from "../../support/disk_work.ts";
import { type ScratchHome, scratchHome } from "../../support/home.ts";
import { REPOSITORY } from "../../support/packages.ts";

// These were recorded from Gemini CLI 0.72.0 with a scripted model. Paths are replaced, and its own long texts are cut.
const linesOf = (name: string) =>
  Deno.readTextFileSync(join(REPOSITORY, `tests/fixtures/gemini/${name}.jsonl`)).split(/(?<=\n)/);
const idOf = (name: string) => JSON.parse(linesOf(name)[0]).sessionId;

/** Makes the folder in which Gemini keeps the sessions that were launched in `folder`, and returns its path. */
function chatsOf(home: ScratchHome, folder: string, name = "kevin"): string {
  home.write(`../.gemini/tmp/${name}/.project_root`, folder);
  return join(home.machine.userHome, `.gemini/tmp/${name}/chats`);
}

async function stored(home: ScratchHome, id: string): Promise<string[]> {
  const { turns } = await home.json(["sessions", "show", id]);
  return turns.map(({ role, text, undone }) => `${undone ? "undone " : ""}${role[0]}: ${text.split("\n")[0]}`);
}

const EXPECTED = {
  rewound: [
    "u: Plan the trip",
    "a: Planned.",
    "u: Book the ferry, see @knowledge/a.md",
    "a: Which deck?",
    "u: Upper",
    "a: Booked.",
    "undone u: Make it Monday",
    "undone a: Monday it is.",
    "u: Make it Tuesday",
    "u: Leave it then",
  ],
  compacted: ["u: first", "a: one", "u: I declined that. Go on.", "a: two long", "u: third", "a: three"],
};

Deno.test("each turn is stored once, however often a capture comes between Gemini's writes", async () => {
  await using home = await scratchHome({ wired: ["gemini"] });
  for (const [name, expected] of Object.entries(EXPECTED)) {
    const [lines, path] = [linesOf(name), `${chatsOf(home, home.root)}/session-${name}.jsonl`];
    const stdin = JSON.stringify({ hook_event_name: "AfterAgent", session_id: idOf(name), transcript_path: path });
    // Gemini writes a compaction's rows in one go, and every other message with its time after it.
    const ends = lines.flatMap((line, at) => line.startsWith('{"$set":{"lastUpdated"') ? [at + 1] : []);
    for (const end of [...ends.filter((_, nth) => nth % 2), lines.length]) {
      home.write(path, lines.slice(0, end).join(""));
      assert.equal((await home.kevin(["session-capture", "--hook-protocol=gemini"], { stdin })).stderr, "");
    }
    assert.deepEqual(await stored(home, idOf(name)), expected);
    assert.equal((await home.json(["import", path, "--yes"])).turns, 0);
    // Gemini deletes a transcript after 30 days.
    Deno.removeSync(path);
    await home.kevin(["session-start", "--hook-protocol=gemini"], { stdin: "{}" });
    assert.deepEqual(await stored(home, idOf(name)), expected);
  }
  const texts = (await home.json(["sessions", "list"])).map(({ path }) => home.read(path)).join("");
  assert.match(texts, /failed `false`[^]*changed `knowledge\/trip.md`[^]*used `ping`/);
  assert.match(texts, /a subagent reported: It leaves at 07:40/);
  assert.doesNotMatch(texts, /sandbox-enter|hook_context|session_context|basil/);
});

Deno.test("an import finds a project's sessions in every form, and no subagent's or other folder's", async () => {
  await using home = await scratchHome({ wired: ["gemini"] });
  const project = join(home.machine.userHome, "app");
  Deno.mkdirSync(project);
  const chats = chatsOf(home, `${project}/src`, "src");
  home.write(`${chats}/session-2027-01-01T06-07-88a65e69.jsonl`, linesOf("compacted").join(""));
  home.write(`${chats}/session-2027-01-01T06-08-88a65e69.jsonl`, linesOf("headerless").join(""));
  home.write(`${chats}/${idOf("compacted")}/agent.jsonl`, linesOf("subagent").join(""));
  home.write(`${chatsOf(home, `${project}-two`, "app-two")}/session-a.jsonl`, linesOf("rewound").join(""));
  const [projectHash, timestamp] = [createHash("sha256").update(project).digest("hex"), "2025-10-01T09:00:00.000Z"];
  const header = { sessionId: "older", projectHash, startTime: timestamp };
  const messages = [["user", "An old question"], ["info", "Switched model"], ["gemini", "An old answer"]]
    .map(([type, content], id) => ({ id: `m${id}`, timestamp, type, content }));
  const older = `../.gemini/tmp/${projectHash}/chats/session-2025-10-01T09-00-older.json`;
  home.write(older, `\uFEFF${JSON.stringify({ ...header, messages }, null, 2)}`);
  // Resuming such a session copies it to a file of the newer form.
  const resumed = [header, ...messages, { id: "m9", timestamp, type: "user", content: [{ text: "And now?" }] }];
  home.write(`${older}l`, resumed.map((row) => `${JSON.stringify(row)}\r\n`).join(""));

  await home.json(["import", "--project", project, "--yes"]);
  assert.deepEqual((await home.json(["sessions", "list"])).map(({ id }) => id).sort(), [idOf("compacted"), "older"]);
  assert.deepEqual((await stored(home, idOf("compacted"))).sort(), [...EXPECTED.compacted, "u: second"].sort());
  assert.deepEqual(await stored(home, "older"), ["u: An old question", "a: An old answer", "u: And now?"]);
  await home.json(["import", join(home.machine.userHome, ".gemini"), "--yes"]);
  assert.equal((await home.json(["sessions", "list"])).length, 3);
});

Deno.test("a session is briefed again only when its model has lost the briefing, or it is resumed", () => {
  using home = minimalHome();
  const path = Deno.makeTempFileSync();
  const lines = linesOf("rewound");
  const { id } = JSON.parse(lines.find((line) => line.includes("kevin-briefing"))!);
  const needAfter = (...rows: object[]) => {
    Deno.writeTextFileSync(path, lines.join("") + rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    return briefingNeed(path, home);
  };
  const resume = { $set: { sessionId: "a" } };
  assert.deepEqual(
    [needAfter(), needAfter(resume), needAfter({ $rewindTo: id }), needAfter(resume, { $patch: { removeIds: [id] } })],
    [undefined, "resumed", "new", "new"],
  );
  Deno.removeSync(path);
  assert.equal(briefingNeed(path, home), "new");
});

Deno.test("a prompt in a long session reads only what is new, and still sees that the briefing is lost", async () => {
  using home = minimalHome();
  const lines = linesOf("rewound");
  const { id } = JSON.parse(lines.find((line) => line.includes("kevin-briefing"))!);
  const reply = { id: "long", type: "gemini", content: "word ".repeat(100_000) };
  const path = home.put("long", lines.join(""));
  assert.equal(briefingNeed(home.put("long", [reply], true), home), undefined);
  home.put("long", [{ ...reply, content: "More." }], true);
  assert((await diskWork(() => assert.equal(briefingNeed(path, home), undefined))).bytes < 1000);
  home.put("long", [{ $patch: { removeIds: [id] } }], true);
  for (const _ of ["first", "later"]) assert.equal(briefingNeed(path, home), "new");
});

Deno.test("no value in any field of a real row makes the reader throw, or give a turn that is not text", () => {
  const rows = ["rewound", "compacted"].flatMap(linesOf).filter((line) => !line.startsWith('{"$set"'));
  fc.assert(
    fc.property(fc.constantFrom(...rows), fc.nat(), fc.jsonValue({ maxDepth: 2 }), (line, pick, value) => {
      let count = 0;
      JSON.parse(line, (_, found) => (count++, found));
      let left = pick % (count - 1);
      const row = JSON.parse(line, (_, found) => left-- === 0 ? value : found);
      format.head([row]);
      for (const event of format.reader()(row)) {
        const texts = Object.entries(event).filter(([key]) => /^(?:text|subject|parts)$/.test(key));
        for (const text of texts.flatMap(([, value]) => value)) assert.equal(typeof text, "string");
      }
    }),
    { seed: 3, numRuns: 1000 },
  );
});
