import assert from "assert";
import * as fc from "fast-check";
import { addRules, decide, ownRules, rulesIn } from "../../../hosts/opencode/plugin/permissions.ts";
import { project } from "../../../hosts/opencode/projection.ts";
import { buildPolicy, toolRule } from "../../../policy/policy.ts";
import { DECISIONS } from "../../../policy/rule.ts";
import { filesHolding, scratchHome } from "../../support/home.ts";

const HOME = "/u/kevin";

/** Each rule of a home, with the calls that it covers. */
const COVERED = {
  "Edit(/notes/**)": [["edit", "notes/a.md"], ["edit", "notes/deep/b.pem"]],
  "Edit(*.pem)": [["edit", "k.pem"], ["edit", "notes/deep/b.pem"]],
  "Edit(//**/*.p[e]m)": [["edit", "k.pem"], ["edit", "../code/k.pem"], ["edit", "notes/deep/b.pem"]],
  "Read(~/code/**)": [["read", "../code/a.ts"]],
  "WebFetch(domain:shop.example)": [["webfetch", "https://shop.example/"]],
  "WebSearch": [["websearch", "basil"]],
  "Agent(Explore)": [["task", "explore"]],
  "Skill(agent-kevin:sync)": [["skill", "sync"]],
  [toolRule("task_*")]: [["kevin_task_close", "*"]],
  [toolRule("ping")]: [["kevin_ping", "*"]],
  "mcp__mail": [["mail_send", "*"]],
};
const CALLS = Object.values(COVERED).flat();

function projected(permissions, more = {}) {
  const value = { permissions, ...more };
  const policy = buildPolicy([{ source: "settings", value }], { home: HOME, userHome: "/u" });
  const input = { policy, settings: { shared: value, local: {} }, tools: ["ping", "task_close"], servers: [], ...more };
  return ownRules(project(input), HOME);
}

const rank = (decision) => DECISIONS.indexOf(decision);
const rulesOf = (config, agent) => [...rulesIn(config.permission), ...rulesIn(config.agent?.[agent]?.permission)];

Deno.test("no config of the user's erases a home's rule, and no home's rule widens the user's", async () => {
  const rules = fc.subarray(Object.keys(COVERED));
  const decision = fc.constantFrom(...DECISIONS);
  const patterns = fc.dictionary(fc.constantFrom("*", "notes/*", "notes/a.md", "k.pem"), decision);
  const table = fc.tuple(
    fc.dictionary(
      fc.constantFrom("*", "read", "edit", "webfetch", "kevin_*", "kevin_ping", "mail_send", "task"),
      decision,
    ),
    fc.option(patterns),
  ).map(([whole, edit]) => ({ ...whole, ...edit && { edit: { ...edit } } }));
  await fc.assert(
    fc.property(fc.record({ deny: rules, ask: rules, allow: rules }), table, table, (permissions, shared, agents) => {
      const before = { permission: shared, agent: { mine: { permission: agents } } };
      const after = structuredClone(before);
      addRules(after, projected(permissions));
      for (const agent of ["build", "mine"]) {
        const given = (config, call) => rank(decide(rulesOf(config, agent), ...call));
        for (const call of CALLS) assert(given(after, call) <= given(before, call), `${agent} may now ${call}`);
        for (const level of ["deny", "ask"]) {
          // The guard refuses a denied path.
          const own = permissions[level].filter((rule) => level === "ask" || !/^(Read|Edit)/.test(rule));
          for (const call of own.flatMap((rule) => COVERED[rule])) assert(given(after, call) <= rank(level), `${call}`);
        }
      }
    }),
    { seed: 20, numRuns: 400 },
  );
});

Deno.test("the web and unlisted tools ask by default, and an allowed domain is only that domain", () => {
  const rules = projected(
    { allow: ["WebFetch(domain:shop.example)", "Bash(npm test *)"], deny: ["WebFetch(domain:bad.example)"] },
    {
      sandbox: { autoAllowBashIfSandboxed: false },
      servers: [{ name: "my.mail", decision: "ask", tools: { list: "allow", send: "deny" } }],
    },
  );
  const expected = {
    "webfetch https://shop.example/a": "allow",
    "webfetch https://other.example/https://shop.example/": "ask",
    "webfetch https://shop.example.other.example/": "ask",
    "webfetch http://ada@bad.example.:81/": "deny",
    "kevin_ping *": "ask",
    "my_mail_list *": "allow",
    "my_mail_send *": "deny",
    "my_mail_move *": "ask",
    "bash ls": "ask",
    "bash npm test": "allow",
  };
  const decided = Object.keys(expected).map((call) => [call, decide(rules, ...call.split(/ (.*)/, 2))]);
  assert.deepEqual(Object.fromEntries(decided), expected);
});

Deno.test("the user's exceptions to their own rules for commands still hold", () => {
  const config = { permission: { bash: { "*": "ask", "git *": "deny", "git status": "allow" } } };
  addRules(config, projected({}));
  const decisions = ["ls", "git gc", "git status"].map((command) => decide(rulesOf(config, "build"), "bash", command));
  assert.deepEqual(decisions, ["ask", "deny", "allow"]);
});

Deno.test("a home's ask rule does not let the plan agent edit", () => {
  const config = {};
  addRules(config, projected({ ask: ["Edit(/USER.md)"] }));
  assert.deepEqual(["build", "plan"].map((agent) => decide(rulesOf(config, agent), "edit", "USER.md")), [
    "ask",
    "deny",
  ]);
});

Deno.test("a new restriction reaches the plugin unasked, a new grant waits for init, and uninstall leaves no wiring", async () => {
  await using home = await scratchHome({ wired: ["opencode"] });
  const decisions = () => {
    const rules = ownRules(JSON.parse(home.read(".opencode/kevin.json")), home.root);
    return [["kevin_ping", "*"], ["websearch", "basil"]].map((call) => decide(rules, ...call));
  };
  assert.deepEqual(decisions(), ["allow", "ask"]);
  home.settings(({ permissions }) => (permissions.ask.push(toolRule("ping")), permissions.allow.push("WebSearch")));
  await home.kevin(["guard", "--hook-protocol=opencode"], { stdin: "{}" });
  assert.deepEqual(decisions(), ["ask", "ask"]);
  await home.json(["init", "--yes"]);
  assert.deepEqual(decisions(), ["ask", "allow"]);

  await home.json(["uninstall", "--yes"]);
  assert.deepEqual(filesHolding(`${home.machine.userHome}/.config`, ""), []);
  assert.deepEqual([...Deno.readDirSync(`${home.root}/.opencode`)].filter(({ isFile }) => isFile), []);
});
