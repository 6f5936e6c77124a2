import assert from "assert";
import { TURNS } from "../../../../hosts/turns.ts";
import { exportTraces } from "../../../../packs/search/trace/export.ts";
import { onSearchEvent, ticketFor } from "../../../../packs/search/trace/hook.ts";
import { hashedId } from "../../../../packs/search/trace/record.ts";
import { filesHolding } from "../../../support/home.ts";
import { type Any, REPLIES, reply, scratchScope, serve, spansIn } from "../web.ts";

const SESSION = "5e551011-0000-4000-8000-000000000001";

const user = (content: Any, more = {}) => ({
  type: "user",
  promptId: "p1",
  message: { role: "user", content },
  ...more,
});
const assistant = (id: string, block: object, more = {}) => ({
  type: "assistant",
  message: {
    id,
    model: "claude-test",
    content: [block],
    usage: { input_tokens: 10, cache_read_input_tokens: 200, cache_creation_input_tokens: 3000, output_tokens: 7 },
  },
  ...more,
});
const says = (id: string, text: string, more = {}) => assistant(id, { type: "text", text }, more);
const uses = (id: string, call: string, name: string) =>
  assistant(id, { type: "tool_use", id: call, name, input: { x: "TOOL-INPUT" } });
const result = (call: string, is_error = false) =>
  user([{ type: "tool_result", tool_use_id: call, content: "TOOL-OUTPUT", is_error }]);

/** A Claude Code session whose hooks run in this process. Each row is a second after the one before. */
function session(settings = "miner.turn_end = true") {
  const router = serve(({ path }) => path === "/v1/search" ? REPLIES.jevlin(["https://a.example/"]) : {});
  const scope = scratchScope({ jevlin: router.url }, settings.replaceAll("ROUTER", router.url));
  let clock = Date.now() - 1_000_000;
  const hook = async (hook_event_name: string, more = {}) => {
    const payload = {
      session_id: SESSION,
      prompt_id: "p1",
      transcript_path: `${scope.folder}/s.jsonl`,
      hook_event_name,
      ...more,
    };
    const event = TURNS.claude.readEvent(payload);
    if (event) await onSearchEvent(scope, "claude", event);
  };
  return {
    router,
    scope,
    hook,
    write(rows: object[], file = "s.jsonl") {
      const lines = rows.map((row) => `${JSON.stringify({ timestamp: new Date(clock += 1000), ...row })}\n`);
      Deno.mkdirSync(`${scope.folder}/s/subagents`, { recursive: true });
      Deno.writeTextFileSync(`${scope.folder}/${file}`, lines.join(""), { append: true });
    },
    async search(call: string, more = {}) {
      await hook("PreToolUse", { tool_use_id: call, ...more });
      const { request_id } = await scope.search({}, await ticketFor(call));
      return scope.records().find(({ call_id }) => call_id === request_id);
    },
    turns: () => scope.records().filter(({ kind }) => kind === "turn"),
    [Symbol.asyncDispose]: () => (scope[Symbol.dispose](), router[Symbol.asyncDispose]()),
  };
}

Deno.test("a search carries hashed ids and the scrubbed text before it, from its own turn only", async () => {
  await using s = session("");
  s.write([user("Earlier", { promptId: "p0" }), says("m0", "An earlier answer"), user("Look it up")]);
  assert.deepEqual((await s.search("c0")).history, []);
  s.write([
    says("m1", "First"),
    says("m2", "Next I ask about ada@example.org, password: hunter2"),
    uses("m2", "c1", "Read"),
    user([{ type: "tool_result", tool_use_id: "c1", content: "x".repeat(2_000_000) }]),
    uses("m3", "c2", "Bash"),
    says("m3", "After the call"),
  ]);
  assert.partialDeepStrictEqual(await s.search("c2"), {
    harness: "claude-code",
    session_id: await hashedId(SESSION),
    turn_id: await hashedId(SESSION, "p1"),
    call_id: await hashedId(SESSION, "c2"),
    window: "none",
    seq: 2,
    history: [{ role: "assistant", text: "Next I ask about [email], password: [redacted]" }],
  });
  assert.deepEqual(filesHolding(s.scope.places.traces, SESSION), []);
});

Deno.test("a ticket works only once, and a made-up one names no file", async () => {
  await using s = session();
  await s.search("c1");
  Deno.writeTextFileSync(`${s.scope.folder}/mine`, "{}");
  for (const ticket of [await ticketFor("c1"), "../../mine"]) assert((await s.scope.search({}, ticket)).ok);
  assert.deepEqual(s.scope.records().map(({ harness }) => harness).sort(), ["claude-code", "cli", "cli"]);
  assert(Deno.statSync(`${s.scope.folder}/mine`));
});

Deno.test("a compaction counts once whichever events arrive, and a resumed session keeps its count", async () => {
  await using s = session();
  let calls = 0;
  const after = async (...events: string[]) => {
    for (const [name, source] of events.map((event) => event.split(" "))) await s.hook(name!, { source });
    return (await s.search(`c${calls++}`)).window;
  };
  assert.equal(await after("SessionStart startup"), "none");
  assert.equal(await after("PreCompact", "SessionStart compact", "PostCompact"), "1");
  assert.equal(await after("PostCompact"), "2");
  assert.equal(await after("PreCompact", "PreCompact", "SessionStart resume"), "3");
  assert.equal(await after("PreCompact", "PostCompact"), "4");
  assert.equal(await after("SessionStart startup"), "none");
});

Deno.test("a turn's end has the question, the answer, each tool and the tokens, and no input or output", async () => {
  await using s = session('miner.turn_end = true\ntrace = { forward_to_jevlin = true, otlp_endpoint = "ROUTER" }');
  s.write([
    user("Mail ada@example.org about basil"),
    assistant("m1", { type: "thinking", thinking: "THOUGHT" }),
    says("m1", "Looking."),
    uses("m1", "c1", "Read"),
    result("c1", true),
    user("SKILL-BODY", { isMeta: true }),
    says("side", "SIDECHAIN", { isSidechain: true }),
    uses("m2", "c2", "Bash"),
  ]);
  const search = await s.search("c2");
  s.write([result("c2"), says("m3", "Basil likes sun.")]);
  await s.hook("Stop", { stop_hook_active: true, last_assistant_message: "Not yet" });
  for (let count = 0; count < 2; count++) await s.hook("Stop", { last_assistant_message: "Basil likes sun." });
  await exportTraces(s.scope);

  const sent = (path: string) => s.router.received.filter((sentRequest) => sentRequest.path === path);
  const { session_id, turn_id, call_id } = search;
  assert.partialDeepStrictEqual(sent("/v1/search"), [{
    headers: { "x-session-id": session_id },
    body: { session_id, trace: { v: 1, turn_id, call_id, history: [{ text: "Looking." }] } },
  }]);
  assert.deepEqual(sent("/v1/turns").map(({ body, headers }) => [headers.authorization, body]), [[
    "Bearer key-of-jevlin",
    {
      session_id,
      turn_id,
      harness: "claude-code",
      status: "completed",
      user_text: "Mail [email] about basil",
      user_chars: 32,
      final_text: "Basil likes sun.",
      final_chars: 16,
      model: "claude-test",
      usage: { input_tokens: 3 * 3210, output_tokens: 3 * 7 },
      steps: [{ kind: "assistant", text: "Looking." }, { kind: "tool", name: "Read", ms: 1000, ok: false }, {
        kind: "search",
        call_id,
      }],
    },
  ]]);
  const spans = spansIn(sent("/v1/traces")).sort((a, b) => a.name < b.name ? -1 : 1);
  assert.deepEqual(spans.map(({ name, traceId, parentSpanId }) => [name, traceId, parentSpanId]), [
    ["execute_tool Read", turn_id, spans[1].spanId],
    ["invoke_agent claude-code", turn_id, undefined],
    ["retrieval jevlin", turn_id, spans[1].spanId],
  ]);
  assert.equal(spans[1].attributes["gen_ai.usage.input_tokens"], "9630");
  assert.doesNotMatch(JSON.stringify([s.router.received, s.scope.records()]), /TOOL-|THOUGHT|SKILL-BODY|SIDECHAIN/);
});

Deno.test("no turn is reported unless the user turned that on and a search was served in it", async () => {
  for (const settings of ["", "miner.turn_end = true"]) {
    await using s = session(settings);
    if (settings) s.router.answer = () => reply(500, {});
    s.write([user("Hello"), says("m1", "Done")]);
    await s.search("c1");
    await s.hook("Stop", { last_assistant_message: "Done" });
    assert.deepEqual(s.turns(), []);
  }
});

Deno.test("text that the host wrote is never reported as the user's", async () => {
  const prompts = [
    user("<task-notification>HOST-TEXT</task-notification>", { origin: { kind: "task-notification" } }),
    user("<task-notification>HOST-TEXT</task-notification>"),
    user("<bash-stdout>HOST-TEXT</bash-stdout>"),
    user("<local-command-stdout>HOST-TEXT</local-command-stdout>"),
    user("HOST-TEXT", { origin: { kind: "plugin", asUser: true } }),
    ...["isMeta", "isCompactSummary", "isVisibleInTranscriptOnly"].map((flag) => user("HOST-TEXT", { [flag]: true })),
  ];
  for (const prompt of prompts) {
    await using s = session();
    s.write([
      user("An earlier question", { promptId: "p0" }),
      prompt,
      uses("m1", "c1", "Bash"),
      result("c1"),
      says("m2", "Done"),
    ]);
    const { call_id } = await s.search("c1");
    await s.hook("Stop", { last_assistant_message: "Done" });
    assert.deepEqual(s.turns().map(({ user_text, steps }) => [user_text, steps]), [[undefined, [{
      kind: "search",
      call_id,
    }]]]);
  }
});

Deno.test("with no prompt id, a search is traced and no turn is reported", async () => {
  await using s = session();
  s.write([user("Hello", { promptId: undefined, uuid: "u1" }), says("m1", "Looking.")]);
  const { code, turn_id, history } = await s.search("c1", { prompt_id: undefined });
  await s.hook("Stop", { prompt_id: undefined });
  assert.deepEqual([code, turn_id, history[0].text, s.turns()], ["ok", undefined, "Looking.", []]);
});

Deno.test("the next Stop reports an interrupted turn, and a subagent's late search", async () => {
  await using s = session();
  const side = { isSidechain: true, agentId: "a1" };
  s.write([
    user("Delegate"),
    uses("m1", "c1", "Agent"),
    user([{ type: "text", text: "[Request interrupted by user]" }]),
  ]);
  s.write([user("SUBAGENT-TASK", side), says("m2", "The subagent looks.", side)], "s/subagents/agent-a1.jsonl");
  const search = await s.search("c2", { agent_id: "a1" });
  assert.partialDeepStrictEqual(search, {
    session_id: await hashedId(SESSION, "a1"),
    parent_session_id: await hashedId(SESSION),
    history: [{ text: "The subagent looks." }],
  });
  s.write([user("Another matter", { promptId: "p2" }), says("m3", "Another answer")]);
  await s.hook("Stop", { prompt_id: "p2", last_assistant_message: "Another answer" });
  const [turn, ...others] = s.turns();
  assert.deepEqual([turn.turn_id, turn.status, turn.user_text, turn.final_text, others], [
    search.turn_id,
    "interrupted",
    "Delegate",
    undefined,
    [],
  ]);
  assert.deepEqual(turn.steps.map(({ name, call_id }: Any) => name ?? call_id), ["Agent", search.call_id]);
});

Deno.test("a long turn is cut to its bounds and keeps its searches, also when the reply is not on disk", async () => {
  await using s = session();
  const work = Array.from(
    { length: 400 },
    (_, at) => [says(`m${at}`, "word ".repeat(at < 10 ? 5000 : 1)), uses(`m${at}`, `t${at}`, "Read")],
  );
  s.write([user(`START ${"ask ".repeat(20_000)}`), ...work.flat(), uses("last", "c1", "Bash")]);
  const { call_id } = await s.search("c1");
  await s.hook("Stop", { last_assistant_message: `${"say ".repeat(20_000)}END` });
  const [{ user_text, final_text, user_truncated, truncated, steps }] = s.turns();
  assert.deepEqual([user_text.length, final_text.length, user_truncated, truncated], [32_768, 32_768, true, true]);
  assert.deepEqual([user_text.slice(0, 5), final_text.slice(-3), steps.length, steps.at(-1).call_id], [
    "START",
    "END",
    300,
    call_id,
  ]);
  assert.equal(steps.map(({ text }: Any) => text ?? "").join("").length, 96 * 1024);
});
