/** What the user says in dialogs, names and takes back, on the real hosts with only the hooks to capture it. @module */
import assert from "assert";
import { globSync } from "node:fs";
import { readFailures } from "../../sessions/hook_failures.ts";
import { findSession } from "../../sessions/mod.ts";
import { adapter as claudeAdapter } from "../support/claude/adapter.ts";
import { adapter as codexAdapter } from "../support/codex/adapter.ts";
import { drive } from "../support/driver.ts";
import { type ScratchHome, scratchHome } from "../support/home.ts";
import { claude } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import type { Process } from "../support/process.ts";

const options = [{ label: "Teal", description: "Calm" }, { label: "Red", description: "Loud" }];
const QUESTION = { header: "Colour", question: "Which colour?", options };
const ASKED = "Which colour?\n- Teal: Calm\n- Red: Loud";
const SUBAGENT = { subagent: "Count the posts", script: [{ say: "There are twelve posts." }] };
const FINDING = [
  { tool: "recall", input: { query: "hinge" } },
  { write: "knowledge/gate.md", text: "Oil it\n" },
  { say: "Last time the hinge had rusted. Root cause: the latch is bent." },
];

async function homeWithNote() {
  const home = await scratchHome();
  home.write("knowledge/concepts/hinge.md", "The hinge rusted.\n");
  return home;
}

async function assertRemembered(home: ScratchHome, id: string, said: string[]) {
  const { title, turns } = findSession(home.open(), id);
  const lines = turns.map(({ role, text, undone }) => `${undone ? "undone " : ""}${role}: ${text}`);
  assert.deepEqual(lines, [
    ...said,
    ...["undone user: Paint it magenta", "undone assistant: Decided: magenta", "user: Leave the wood bare"],
    `assistant: ${FINDING[2]!.say}`,
  ]);
  assert.deepEqual((await home.tool("recall", { query: "magenta" })).hits, []);
  assert.deepEqual([title, (await home.tool("recall", { query: "wood" })).hits[0].title], ["Fence job", "Fence job"]);
  const { material } = await home.tool("compile_next");
  assert.match(material, /reported: There are twelve posts[^]*changed `knowledge\/gate.md`[^]*> Root cause: the latch/);
  assert.doesNotMatch(material, /magenta|rusted/);
  assert.deepEqual(readFailures(home.open()), []);
  assert.equal((await home.json(["import"])).turns, 0);
}

testNeeding(SANDBOX, "claude: answers, plans, refusals, a name and a rewind reach memory", async () => {
  await using home = await homeWithNote();
  const verdicts = [{ behavior: "deny", message: "No sanding" }];
  async function attend(host: Process) {
    const prompts = ["Plan the fence", "/rename Fence job"];
    const say = () => host.send({ type: "user", message: { role: "user", content: prompts.shift() } });
    await say();
    for await (const { type, request, request_id } of host.messages()) {
      if (type === "result" && prompts.length === 0) return;
      if (type === "result") await say();
      if (request?.subtype !== "can_use_tool") continue;
      const answers = request.input.questions && { answers: { "Which colour?": "Teal, but matte" } };
      const allowed = { behavior: "allow", updatedInput: { ...request.input, ...answers } };
      const response = (request.tool_name === "ExitPlanMode" && verdicts.shift()) || allowed;
      await host.send({ type: "control_response", response: { subtype: "success", request_id, response } });
    }
  }
  const { sessionId: resume } = await drive({ ...claudeAdapter, attend }).run(home.machine, {
    home: home.root,
    approve: true,
    script: [
      { call: "AskUserQuestion", input: { questions: [{ ...QUESTION, multiSelect: false }] } },
      { call: "EnterPlanMode", input: {} },
      // The error of this call names the plan file.
      { call: "ExitPlanMode", input: { plan: "Sand it" } },
      (results) =>
        ["Sand it", "Wash it"].flatMap((text) => [
          { write: /\/\S+\.md/.exec(results[2]!)![0], text },
          { call: "ExitPlanMode", input: {} },
        ]),
      SUBAGENT,
      { say: "Planned." },
    ],
  });
  const [transcript] = globSync(`${home.machine.userHome}/.claude/projects/*/${resume}.jsonl`);
  const rows = Deno.readTextFileSync(transcript!).trim().split("\n").map((line) => JSON.parse(line));
  const args = ["--resume-session-at", rows.findLast(({ type }) => type === "assistant").uuid];
  const run = (more: object) => claude.run(home.machine, { home: home.root, resume, ...more });
  await run({ prompt: "Paint it magenta", script: [{ say: "Decided: magenta" }] });
  await run({ prompt: "Leave the wood bare", args, script: FINDING });
  await assertRemembered(home, resume, [
    ...["user: Plan the fence", `assistant: ${ASKED}`, "user: Teal, but matte"],
    ...["assistant: Sand it", "user: No sanding", "assistant: Wash it", "assistant: Planned."],
  ]);
  assert.match(findSession(home.open(), resume).turns[5]!.work[0]!, /^the user approved the plan/);
});

testNeeding(SANDBOX, "codex: answers, plans, goals, a name and a revert reach memory", async () => {
  await using home = await homeWithNote();
  async function attend(server: Process) {
    const messages = server.messages();
    async function until(isAwaited: (message) => boolean) {
      while (true) {
        const { value: message } = await messages.next();
        assert.ifError(message.error);
        if (isAwaited(message)) return message.result;
        if (message.method !== "item/tool/requestUserInput") continue;
        await server.send({ id: message.id, result: { answers: { c: { answers: ["Teal", "user_note: matte"] } } } });
      }
    }
    async function request(method: string, params: object) {
      await server.send({ id: method, method, params });
      return await until(({ id }) => id === method);
    }
    await request("initialize", {
      clientInfo: { name: "tests", version: "0" },
      capabilities: { experimentalApi: true },
    });
    await server.send({ method: "initialized" });
    const threadId = (await request("thread/start", { cwd: home.root })).thread.id;
    async function say(text: string, mode = "default") {
      const collaborationMode = { mode, settings: { model: "gpt-5.5" } };
      const { turn } = await request("turn/start", { threadId, input: [{ type: "text", text }], collaborationMode });
      await until(({ method, params }) => method === "turn/completed" && params.threadId === threadId);
      return turn.id;
    }
    await say("# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nPlan the fence", "plan");
    await request("thread/name/set", { threadId, name: "Fence job" });
    await request("thread/goal/set", { threadId, objective: "Finish it", status: "paused", origin: "user" });
    await request("thread/revert", { threadId, beforeTurnId: await say("Paint it magenta") });
    await say("Leave the wood bare");
  }
  const { sessionId } = await drive({ ...codexAdapter, attend }).run(home.machine, {
    home: home.root,
    approve: true,
    script: [
      { call: "request_user_input", input: { questions: [{ id: "c", ...QUESTION }] } },
      SUBAGENT,
      { say: "Planned.\n<proposed_plan>\nWash it\n</proposed_plan>" },
      { say: "Decided: magenta" },
      ...FINDING,
    ],
  });
  await assertRemembered(home, sessionId, [
    ...["user: Plan the fence", `assistant: ${ASKED}`, "user: Teal\nmatte"],
    ...["assistant: Wash it\n", "assistant: Planned.\n", "user: /goal Finish it"],
  ]);
});
