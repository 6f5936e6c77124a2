import assert from "assert";
import type { HostName } from "../../hosts/mod.ts";
import { TURNS } from "../../hosts/turns.ts";
import { REPOSITORY } from "../support/packages.ts";

function lastTurn(host: HostName, name: string) {
  const turn = TURNS[host].readTurn(
    `${REPOSITORY}/tests/fixtures/transcripts/${host}/${name}.jsonl`,
    undefined,
  )!;
  const steps = turn.steps.map((step) => step.kind === "tool" ? `${step.name} ${step.ok}` : step.text);
  return { prompts: turn.prompts, steps, model: turn.model, replies: turn.usage.size };
}

Deno.test("a turn is read from what each host really wrote", () => {
  const own = "mcp__plugin_agent-kevin_kevin__";
  assert.deepEqual(lastTurn("claude", "tools"), {
    prompts: ["Note that the basil needs water."],
    steps: [
      "Let me look.",
      "Bash true",
      `${own}capture true`,
      "Skill true",
      "Bash false",
      `${own}curl_run false`,
      "Noted: the basil needs water.",
    ],
    model: "claude-opus-5-6",
    replies: 5,
  });
  assert.deepEqual(lastTurn("codex", "tools"), {
    prompts: ["Write a note about the dentist."],
    steps: [
      "I will look first.",
      "exec_command true",
      "apply_patch true",
      "exec_command false",
      "The note is in dentist.md.",
    ],
    model: "gpt-5.5",
    replies: 4,
  });
});

Deno.test("a task's notification is not the user's prompt, and a compaction's summary is not a reply", () => {
  const { prompts, steps } = lastTurn("claude", "subagent");
  assert.deepEqual([prompts, steps], [[], ["The subagent found two notes."]]);
  assert.deepEqual(lastTurn("codex", "compaction").steps, ["exec_command true", "Noted: you like tea."]);
});
