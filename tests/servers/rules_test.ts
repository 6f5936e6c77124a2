import assert from "assert";
import * as fc from "fast-check";
import { parseRule } from "../../policy/rule.ts";
import { decisionFor, isUnasked, settleRules, unaskedTools } from "../../servers/rules.ts";

const rulesOf = (lists) =>
  Object.entries(lists).flatMap(([decision, texts]) => texts.map((text) => parseRule(text, decision, "settings")));

Deno.test("a server's tool asks unless a rule names it, its server or a wildcard", () => {
  const cases = [
    [{}, "ask"],
    [{ allow: ["mcp__mail"] }, "allow"],
    [{ allow: ["mcp__mail__*"] }, "allow"],
    [{ allow: ["mcp__mail__get_*"] }, "allow"],
    [{ allow: ["mcp__mail__get_one"] }, "allow"],
    [{ allow: ["mcp__mai", "mcp__mail2", "mcp__mail__get", "mcp__mail__get_one(x)"] }, "ask"],
    [{ allow: ["*", "mcp__*", "mcp__m*__get_one"] }, "ask"],
    [{ allow: ["mcp__mail__get_one"], ask: ["mcp__mail"] }, "ask"],
    [{ allow: ["mcp__mail"], deny: ["mcp__*"] }, "deny"],
    [{ ask: ["mcp__mail"], deny: ["mcp__*__*_one"] }, "deny"],
  ];
  for (const [lists, expected] of cases) {
    assert.equal(decisionFor(rulesOf(lists), "mail", "get.one"), expected, JSON.stringify(lists));
  }
});

Deno.test("settled rules are exact for the known tools, and never run another unasked that should ask", () => {
  const tools = ["get_one", "get_all", "send", "send_all"];
  const ends = ["", "__*", "__get_*", "__*_all", "__send", "__get_one"];
  const texts = fc.subarray([...ends.map((end) => `mcp__mail${end}`), "mcp__*__send", "mcp__post"], { maxLength: 3 });
  fc.assert(
    fc.property(texts, texts, texts, fc.subarray(tools), (deny, ask, allow, known) => {
      const rules = rulesOf({ deny, ask, allow });
      const settled = settleRules(rules, "mail", known);
      for (const tool of tools) {
        const [wanted, wired] = [decisionFor(rules, "mail", tool), settled.tools[tool] ?? settled.decision];
        if (known.includes(tool)) assert.equal(wired, wanted);
        if (wanted === "ask") assert.equal(wired, "ask");
        if (wired !== "deny") assert.equal(isUnasked(unaskedTools(settled), tool), wired === "allow");
      }
    }),
    { seed: 11, numRuns: 500 },
  );
});
