import assert from "assert";
import * as fc from "fast-check";
import type { JsonObject } from "../../home/json.ts";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { TRANSCRIPTS } from "../../hosts/transcripts.ts";
import { isEcho, listSessions } from "../../sessions/mod.ts";
import { claudeRow, codexMeta, codexRows, FIXTURES, minimalHome } from "../sessions/samples.ts";

async function capturedLines(source: string | object[]) {
  using home = minimalHome();
  await home.capture(typeof source === "string" ? `${FIXTURES}/${source}.jsonl` : home.put("t", source));
  if (listSessions(home).length === 0) return [];
  return home.session().turns.flatMap((
    turn,
  ) => [`${turn.role[0]}${isEcho(turn) ? " echo" : ""}: ${turn.text}`, ...turn.work]);
}

const MORNING = ["u: Good morning.", "a: Good morning, Ada."];
const PLANT = ["u: What should I plant?", "a: Tomatoes, along the south fence."];
const OLDER = ["u: What is in the home?", "ran `ls`", "a: Only the manual."];
const SAMPLES = {
  "claude/plain": MORNING,
  "claude/resume": [...MORNING, ...PLANT],
  "claude/compaction": [...MORNING, ...PLANT, "u: /compact keep the plants", "u: And after that?", "a: Beans."],
  "claude/tools": [
    ...["u: Note that the basil needs water.", "a: Let me look."],
    "skill `sync`; ran `kevin today`; used `capture`; failed `ls missing`, `curl_run`",
    "a: Noted: the basil needs water.",
  ],
  "claude/subagent": [
    "u: Delegate in the background.",
    "used `Agent`",
    "a: Started.",
    "a subagent reported: Two notes.",
    "a: The subagent found two notes.",
  ],
  "claude/sidechain": [],
  "claude/slash-commands": [
    ...["u: Take your time.", "ran `ls`", "a: All done.", ...PLANT],
    ...["u: /agent-kevin:sync", "skill `sync`", "a echo: Synced."],
    ...["u: /agent-kevin:sync quick", "skill `sync`", "a echo: Synced.", "user ran `ls`", "a: ok"],
  ],
  "claude/queued-prompts": [
    ...["u: Take your time.", "ran `ls`", "u: Also check the mint.", "a: All done."],
    ...["u: Think slowly.", "a: Thought about it.", "u: And after that?", "a: Beans.", "u: Think slowly."],
  ],
  "codex/plain": ["u: $sync and tell me what is due today", "skill `sync`", "a echo: Nothing is due today."],
  "codex/tools": [
    ...["u: Write a note about the dentist.", "a: I will look first."],
    ...["changed `dentist.md`; ran `ls`; failed `touch ../outside`", "a: The note is in dentist.md."],
  ],
  "codex/mcp": ["u: Look at my tasks.", "ran `ls`; used `peek`; failed `echo`", "a: You have no open tasks."],
  "codex/compaction": ["u: List the home, then remember that I like tea.", "ran `ls`", "a: Noted: you like tea."],
  "codex/resume": ["u: My sister is called Grace.", "a: Noted.", "u: What is my sister called?", "a: Grace."],
  "codex/fork": ["u: Draft a card for her.", "a: Dear Grace, happy birthday."],
  "codex/0.98.0": OLDER,
  "codex/0.29.0": OLDER,
};

Deno.test("each transcript that a host wrote gives the user's words, the replies and the work, and no more", async () => {
  for (const [name, expected] of Object.entries(SAMPLES)) assert.deepEqual(await capturedLines(name), expected, name);
});

Deno.test("Claude Code's injected text is left out, and the prompt beside it stays", async () => {
  const reminder = "<system-reminder>\nInjected.\n</system-reminder>";
  const queued = (attachment: object) => ({
    type: "attachment",
    attachment: { type: "queued_command", ...attachment },
  });
  const rows = [
    claudeRow("user", `${reminder}\nAfter a reminder`),
    claudeRow("user", [
      { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
      { type: "text", text: "Fix" },
      { type: "text", text: reminder },
    ]),
    claudeRow("user", `What does ${reminder} mean?`),
    claudeRow("user", [{ type: "text", text: "[Request interrupted by user]" }]),
    claudeRow("user", "From another agent", { origin: { kind: "peer" } }),
    claudeRow("user", "A subagent's prompt", { isSidechain: true }),
    claudeRow("user", "<command-name>/model</command-name><command-args>opus</command-args>"),
    queued({ prompt: "<task-notification>x</task-notification>", commandMode: "task-notification" }),
    queued({ prompt: [{ type: "image" }, { type: "text", text: "Mid-turn" }] }),
    claudeRow("assistant", "API Error: 500", { isApiErrorMessage: true }),
    { type: "never-seen", message: { role: "user", content: "Unknown" } },
  ];
  assert.deepEqual(await capturedLines(rows), [
    "u: After a reminder",
    "u: Fix",
    `u: What does ${reminder} mean?`,
    "u: Mid-turn",
  ]);
});

Deno.test("a Codex subagent's rollout is skipped, and an editor's context is cut from a prompt", async () => {
  assert.deepEqual(
    await capturedLines([codexMeta("c", "/a", { source: { subagent: {} } }), ...codexRows(["Task", "Done"])]),
    [],
  );
  const prompt = "# Context from my IDE setup:\n\n## Active file: a.ts\n\n## My request for Codex:\nFix it";
  assert.deepEqual(await capturedLines([codexMeta("c"), ...codexRows([prompt])]), ["u: Fix it"]);
});

Deno.test("a fork of a legacy Codex rollout gives its own turns and not its copy of the parent's", async () => {
  const [before, fork, after] = ["1", "2", "3"].map((time) => `0000000${time}-0000-7000-8000-000000000000`);
  const burst = { timestamp: "2026-03-01T09:00:00Z" };
  const task = (turn_id: unknown) => ({ ...burst, type: "event_msg", payload: { type: "task_started", turn_id } });
  const [meta, parentMeta] = [codexMeta(fork!, "/a", { forked_from_id: before }), codexMeta(before!)].map((row) => ({
    ...row,
    ...burst,
  }));
  const [copy, own] = [codexRows(["Parent", "Reply"], burst), codexRows(["Own"], burst)];
  const shapes = {
    legacy: [meta!, parentMeta!, ...copy, task(after), ...own],
    migrated: [meta!, task("rollout-6"), ...copy, task(before), ...copy, task(after), ...own],
    withoutTurnIds: [meta!, parentMeta!, ...copy, ...codexRows(["Own"], { timestamp: "2026-03-01T09:00:05Z" })],
    withoutCopy: [meta!, ...own],
  };
  for (const [name, rows] of Object.entries(shapes)) assert.deepEqual(await capturedLines(rows), ["u: Own"], name);
});

Deno.test("older Codex calls give their files, commands and failures", async () => {
  const item = (payload: object) => ({ type: "response_item", payload });
  const rows = [
    codexMeta("c"),
    ...codexRows(["Go"]),
    item({
      type: "function_call",
      call_id: "1",
      name: "shell",
      arguments: '{"command":["bash","-lc","make\\nmake test"]}',
    }),
    item({ type: "function_call_output", call_id: "1", output: "Exit code: 2\nWall time: 1\nOutput:\nboom" }),
    item({
      type: "custom_tool_call",
      call_id: "2",
      name: "apply_patch",
      input: "*** Update File: a.ts\n*** Add File: b.ts",
    }),
    item({ type: "function_call", call_id: "3", name: "kevin__recall", arguments: "{}" }),
    codexRows(["", "Found"])[1]!,
  ];
  assert.deepEqual(await capturedLines(rows), [
    "u: Go",
    "changed `a.ts`, `b.ts`; used `recall`; failed `make …`",
    "a: Found",
  ]);
});

Deno.test("minimal transcripts in either host's shape are read", async () => {
  const message = (role: string, text: string) => ({ type: "message", role, content: [{ type: "input_text", text }] });
  const turns = [["user", "yes"], ["assistant", "ok"], ["user", "yes"]] as const;
  for (
    const rows of [
      turns.map(([type, content]) => ({ type, message: { content } })),
      turns.map(([role, text]) => ({ type: "response_item", payload: message(role, text) })),
      turns.map(([role, message]) => ({
        type: "event_msg",
        payload: { type: role === "user" ? "user_message" : "agent_message", message },
      })),
    ]
  ) assert.deepEqual(await capturedLines(rows), ["u: yes", "a: ok", "u: yes"]);
});

Deno.test("no value in any field of a real row makes a transcript reader throw or give a turn that is not text", () => {
  for (const host of HOST_NAMES.filter((host) => Object.keys(SAMPLES).some((name) => name.startsWith(host)))) {
    const format = TRANSCRIPTS[host];
    const rows = Object.keys(SAMPLES).filter((name) => name.startsWith(host))
      .flatMap((name) => Deno.readTextFileSync(`${FIXTURES}/${name}.jsonl`).trim().split("\n"))
      .filter((line) => format.reader([])(JSON.parse(line)).length > 0 || line.includes("session_meta"));
    fc.assert(
      fc.property(fc.constantFrom(...rows), fc.nat(), fc.jsonValue({ maxDepth: 2 }), (line, pick, value) => {
        let count = 0;
        JSON.parse(line, (_, found) => (count++, found));
        let left = pick % (count - 1);
        const row: JsonObject = JSON.parse(line, (_, found) => left-- === 0 ? value : found);
        format.recognises(row);
        format.head([row], "name");
        for (const event of format.reader([row])(row)) {
          const texts = Object.entries(event).filter(([key]) => /^(?:text|subject|title|parts)$/.test(key));
          for (const text of texts.flatMap(([, value]) => value)) assert.equal(typeof text, "string");
        }
      }),
      { seed: 3, numRuns: 2000 },
    );
  }
});
