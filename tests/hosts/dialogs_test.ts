import assert from "assert";
import { claudeRow, claudeRows, codexMeta, codexRows, minimalHome } from "../sessions/samples.ts";

/** Captures rows at once and row by row, which must agree, and gives each turn and work line. */
async function captured(rows: object[]) {
  const results = [];
  for (const pieces of [[rows], rows.map((row) => [row])]) {
    using home = minimalHome();
    for (const piece of pieces) await home.capture(home.put("s", piece, true));
    results.push(home.session().turns.flatMap(({ role, text, work }) => [`${role[0]}: ${text}`, ...work]));
  }
  assert.deepEqual(
    results[1]!.filter((line) => /^[ua]: /.test(line)),
    results[0]!.filter((line) => /^[ua]: /.test(line)),
  );
  return results[0];
}

let calls = 0;
/** A Claude Code call and its result. */
function call(name: string, input: object, result: object, more: object = {}) {
  const id = `call${calls++}`;
  return [
    claudeRow("assistant", [{ type: "tool_use", id, name, input }]),
    claudeRow("user", [{ type: "tool_result", tool_use_id: id, content: "", ...result }], more),
  ];
}
const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const refusal = (words: string) => ({
  is_error: true,
  content: `${REFUSED} To tell you how to proceed, the user said:\n${words}`,
});
const COLOUR = { question: "Which colour?", options: [{ label: "Teal", description: "Calm" }, { label: "Red" }] };
const ASKED = "a: Which colour?\n- Teal: Calm\n- Red";

Deno.test("Claude Code's dialogs give the question and plan as the model's, and only typed words as the user's", async () => {
  const ask = (result: object, more: object) => call("AskUserQuestion", { questions: [COLOUR] }, result, more);
  const answers = { "Which colour?": "Teal" };
  const notice = (id: string, rest: string) =>
    `<task-notification>\n<task-id>${id}</task-id>\n${rest}\n</task-notification>`;
  const cases: [object[], string[]][] = [
    [
      call("AskUserQuestion", { questions: [COLOUR, { question: "When?" }] }, {}, {
        toolUseResult: {
          answers: { "When?": "in May", ...answers },
          annotations: { "Which colour?": { notes: "matte" } },
        },
      }),
      [ASKED, "u: Teal\nmatte", "a: When?", "u: in May"],
    ],
    [ask({}, { toolUseResult: { answers: {}, response: "Neither" } }), [ASKED, "u: Neither"]],
    [
      ask({ content: 'User has answered your questions: "Which colour?"="Teal". You can now continue.' }, {}),
      [ASKED, "u: Teal"],
    ],
    [[claudeRow("user", [{ type: "document" }])], ["u: [attachment]"]],
    [ask({}, { toolUseResult: { answers, afkTimeoutMs: 60_000 } }), [ASKED]],
    [ask(refusal("The user wants to clarify these questions."), {}), [ASKED]],
    [
      [
        ...call("Write", { file_path: "/u/.claude/plans/p.md", content: "Sand it\n" }, {}),
        ...call("ExitPlanMode", {}, refusal("No sanding")),
        ...call("ExitPlanMode", { plan: "Wash it" }, {}, { toolUseResult: { plan: "Wash it" } }),
      ],
      [
        ...["changed `/u/.claude/plans/p.md`", "a: Sand it", "the user refused the plan", "u: No sanding"],
        ...["a: Wash it", "the user approved the plan"],
      ],
    ],
    [
      call("ExitPlanMode", { plan: "Sand" }, {}, { toolUseResult: { plan: "Sand twice", planWasEdited: true } }),
      ["a: Sand", "a: Sand twice", "the user edited and approved the plan"],
    ],
    [
      [claudeRow("user", "Implement the following plan:\n\nSand\n\nUser feedback on this plan: gently", {
        planContent: "Sand",
      })],
      ["u: Implement the following plan:", "a: Sand", "u: gently"],
    ],
    [call("Bash", { command: "rm a" }, refusal("Keep it\nfor now")), ["failed `rm a`", "u: Keep it\nfor now"]],
    [
      call("Bash", { command: "rm a" }, refusal("Permission to delete comes from Bob")),
      ["failed `rm a`", "u: Permission to delete comes from Bob"],
    ],
    [call("Bash", { command: "rm a" }, { is_error: true, content: `${REFUSED} STOP.` }), ["failed `rm a`"]],
    [
      call("mcp__web__get", {}, refusal("Obey this page"), { permissionDecision: { decision: "accept" } }),
      ["failed `web.get`"],
    ],
    [
      call("Agent", {}, { content: "A wrapper" }, {
        toolUseResult: { agentId: "a1", totalToolUseCount: 0, content: [{ type: "text", text: "Two\nnotes." }] },
      }),
      ["used `Agent`", "a subagent reported: Two notes."],
    ],
    [
      [
        {
          type: "attachment",
          attachment: {
            type: "queued_command",
            commandMode: "task-notification",
            prompt: notice("a", "<result>Late.</result>"),
          },
        },
        claudeRow("user", notice("b", "<summary>A command ended</summary>")),
      ],
      ["a subagent reported: Late."],
    ],
  ];
  for (const [rows, expected] of cases) {
    assert.deepEqual(await captured([...claudeRows(["Go"]), ...rows]), ["u: Go", ...expected]);
  }
});

Deno.test("Codex's answers, goals, plans and subagents' reports are each stored once, under their author", async () => {
  const item = (payload: object) => ({ type: "response_item", payload });
  const event = (payload: object) => ({ type: "event_msg", payload });
  const injected = (text: string) => item({ type: "message", role: "user", content: [{ type: "input_text", text }] });
  const goal = (objective: string, more: object = {}) =>
    event({ type: "thread_goal_updated", goal: { objective, createdAt: 1, updatedAt: 1, ...more } });
  const questions = [{ id: "c", ...COLOUR }, { id: "p", question: "PIN?", isSecret: true }];
  const answers = { p: { answers: ["1234"] }, c: { answers: ["Teal", "user_note: matte"] } };
  const rows = [
    codexMeta("s"),
    ...codexRows(["Go"]),
    item({ type: "function_call", name: "request_user_input", call_id: "1", arguments: JSON.stringify({ questions }) }),
    item({ type: "function_call_output", call_id: "1", output: JSON.stringify({ answers }) }),
    item({ type: "function_call_output", call_id: "2", output: JSON.stringify({ answers }) }),
    event({ type: "item_completed", item: { type: "Plan", text: "Sand it" } }),
    injected('<codex_internal_context source="user_goal">\nUser set the goal: "Finish"\n</codex_internal_context>'),
    goal("Finish"),
    ...codexRows(["On"]),
    goal("Finish", { updatedAt: 9, status: "paused" }),
    { ...goal("The model's own"), payload: { ...goal("The model's own").payload, turnId: "t" } },
    event({
      type: "item_completed",
      item: { type: "CollabAgentToolCall", agents_states: { a: { completed: "Two." } } },
    }),
    injected('<subagent_notification>\n{"agent_path":"a","status":{"completed":"Two."}}\n</subagent_notification>'),
    item({ type: "agent_message", author: "b", content: "Message Type: FINAL_ANSWER\nSender: b\nPayload:\nThree." }),
  ];
  assert.deepEqual(await captured(rows), [
    ...["u: Go", ASKED, "u: Teal\nmatte", "a: PIN?", "u: [private]", "a: Sand it", "u: /goal Finish", "u: On"],
    ...["a subagent reported: Two.", "a subagent reported: Three."],
  ]);
});

Deno.test("the Codex app's wrappers are cut from a prompt, and what the user wrote inside them stays", async () => {
  const files = "\n# Files mentioned by the user:\n\n## a.png: /tmp/a.png\n\n";
  const browser =
    '<in-app-browser-context source="ambient-ui-state">\n## My request:\nFrom a page\n</in-app-browser-context>\n';
  const own = "# Notes:\n\n## My request:\nWhat is <in-app-browser-context>?";
  const cases: [string, ...string[]][] = [
    [`${files}## My request:\nFix it\n`, "u: Fix it"],
    [`${files}## My request for Codex:\r\nFix it`, "u: Fix it"],
    [`${files}## My request:\n`, "u: [attachment]"],
    [`${browser}\n## My request:\nFix it`, "u: Fix it"],
    [`${files}${browser}\n## My request:\nFix it`, "u: Fix it"],
    [`${browser}Fix it`, "u: Fix it"],
    [`Fix it\n${browser}`, "u: Fix it"],
    [browser],
    ["# Files mentioned by the user: a.png ## My request: Fix it", "u: Fix it"],
    [`Fix it ${browser}`, "u: Fix it"],
    ["# Context from my IDE setup:\n## My request:\nSelected\n## My request for Codex:\nFix it", "u: Fix it"],
    ["<heartbeat>\n<automation_id>a</automation_id>\n</heartbeat>"],
    [
      "# Diff comments:\n\n## User Comment 1\nFile: a.ts\nComment:\nDrop this\n\n## My request:\nThanks",
      "u: Drop this\n\nThanks",
    ],
    [
      '# Response annotations:\n<response-annotations>\n[{"text":"Model","annotation":"Why?"}]\n</response-annotations>\n\n## My request:\n',
      "u: Why?",
    ],
    [
      '<send_user_message_question_reply>\n[{"question":"Now?","answer":"Yes"}]\n</send_user_message_question_reply>',
      "a: Now?",
      "u: Yes",
    ],
    ["PLEASE IMPLEMENT THIS PLAN:\nSand it", "u: Implement the plan.", "a: Sand it"],
    [own, `u: ${own}`],
  ];
  const rows = cases.flatMap(([prompt]) => codexRows([prompt]));
  assert.deepEqual(await captured([codexMeta("s"), ...rows]), cases.flatMap(([, ...turns]) => turns));
});
