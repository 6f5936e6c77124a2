import assert from "assert";
import { readSource } from "../../knowledge/compile/sources.ts";
import { newText } from "../../sessions/mod.ts";
import { claudeRow, minimalHome } from "./samples.ts";

const HITS = JSON.stringify({
  hits: [
    { date: "2026-05-04", snippet: "The deploy failed because the token expired.\nWe rotated it." },
    { date: "2026-02-01", snippet: "Decided: SQLite for billing. The launch is on 14 March." },
    { date: "2026-02-02", snippet: "栅栏漆成蓝色" },
  ],
});

const PROMPT = "Same as last time, or duckdb?";

function call(name: string, input: object, content = "") {
  return [
    claudeRow("assistant", [{ type: "tool_use", id: name, name, input }]),
    claudeRow("user", [{ type: "tool_result", tool_use_id: name, content }]),
  ];
}
const recall = (hits = HITS) => call("mcp__kevin__recall", {}, hits);
const edit = () => call("Edit", { file_path: "deploy.sh" });
const sync = () => call("Skill", { skill: "sync" });

Deno.test("only the sentences that retell what was recalled are passed over, however the reply is captured", async () => {
  const cases: [steps: object[], retold: string, fresh: string][] = [
    [recall(), "You chose SQLite for billing, back in February. ", ""],
    [
      recall(),
      "Here is what I found:\n1. The launch is on 14 March.\n- On 4 May the deploy failed: an expired token.",
      "",
    ],
    [recall(), "栅栏漆成蓝色。", ""],
    [call("Bash", { command: "kevin recall deploy" }, "The token expired"), "The token had expired.", ""],
    [recall(), "The launch is on 14 March.\n", "I suggest booking the venue this week."],
    [recall(), "", "The launch is on 21 March."],
    [recall(), "", "The deploy failed because the Vault token expired."],
    [recall(), "", "The deploy didn't fail because the token expired."],
    [recall(), "", "The launch is on 14 April."],
    [recall(), "", "The deploy fails because the certificate expired."],
    [recall(), "", "Use duckdb for billing."],
    [recall(), "The token expired. ", "Shall I rotate it?"],
    [recall(), "On Monday the deploy failed.", ""],
    [[...call("mcp__kevin__compile_status", {}), ...call("Read", {})], "", "The certificate expired."],
    [recall('{"hits":[]}'), "", "The deploy failed because the token expired."],
    [[...recall(), ...edit()], "Last time the token had expired. ", "Root cause: the certificate expired."],
    [[...recall(), ...call("Read", {})], "", "The deploy failed because the certificate expired."],
    [sync(), "Compiled three items, and two tasks are due.", ""],
    [[...sync(), ...edit()], "", "The script had a typo."],
  ];
  for (const [steps, retold, fresh] of cases) {
    const [before, reply] = [[claudeRow("user", PROMPT), ...steps], retold + fresh];
    for (const isEarly of [false, true]) {
      using home = minimalHome();
      // The reply reaches a later capture than the call, and the hook may hand it over before the transcript has it.
      await home.capture(home.put("s", before));
      if (isEarly) await home.capture(home.put("s", before), { reply, isLastTry: true });
      await home.capture(home.put("s", [claudeRow("assistant", reply)], true));
      assert.deepEqual(home.session().turns.map(newText), [PROMPT, fresh], reply);
    }
  }
});

Deno.test("compile gets the finding and the work after a recall, and nothing of a plain look-up or a sync", async () => {
  using home = minimalHome();
  const { path } = await home.capture(home.put("s", [
    ...[claudeRow("user", "It fails"), ...recall(), ...edit(), claudeRow("assistant", "The certificate expired.")],
    ...[claudeRow("user", "Which database?"), ...recall(), claudeRow("assistant", "SQLite.")],
    ...[claudeRow("user", "/sync"), ...sync(), ...call("Bash", { command: "ls" }), claudeRow("assistant", "Synced.")],
  ]));
  assert.deepEqual(readSource(home, path!).units.map(({ text }) => text), [
    "It fails",
    "changed `deploy.sh`; used `recall`",
    "The certificate expired.",
    "Which database?",
  ]);
});
