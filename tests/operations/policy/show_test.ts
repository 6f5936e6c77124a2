import assert from "assert";
import { scratchHome } from "../../support/home.ts";

Deno.test("policy show says what enforces each rule on each host, and what is not exact", async () => {
  await using home = await scratchHome();
  home.settings(({ permissions, env, sandbox }) => {
    permissions.deny.push("Bash(* --force)", "Skill(deploy)", "Write(/a)", "Edit(*.lock)");
    permissions.ask.push("Bash(npm test)");
    sandbox.filesystem.allowRead = [".", "./projects/app/.env", "./.state/secrets/key.pem"];
    env.SHOP_TOKEN = "fig-90210-credential";
  }, ".claude/settings.local.json");

  const { rules, warnings } = await home.json(["policy", "show"]);
  const find = (text) => rules.find(({ rule }) => rule === text);
  assert.deepEqual(rules.filter(({ rule }) => rule === "Bash(git push *)"), [{
    decision: "ask",
    rule: "Bash(git push *)",
    source: ".claude/settings.json",
    claude: { by: ["host", "guard"] },
    codex: { by: ["rules file", "guard"] },
    opencode: { by: ["guard"] },
    gemini: { by: ["guard"] },
  }]);
  assert.deepEqual(find("Bash(* --force)").codex.by, ["guard"]);
  assert.deepEqual([find("Edit(*.lock)").claude.by, find("Edit(*.lock)").codex.by], [["host", "guard"], ["guard"]]);
  assert.match(find("Bash(npm test)").codex.inexact, /starts with npm test/);
  assert.deepEqual(find("Skill(deploy)").codex.by, []);
  assert.deepEqual([find("Skill(deploy)").opencode.by, find("Write(/a)").opencode.by], [["OpenCode's rules"], []]);
  assert.match(warnings.join("\n"), /kevin init[^]*Write\(\/a\) .* matches nothing/);
  assert.deepEqual(warnings.flatMap((text) => /read (\S+) \(sandbox/.exec(text)?.[1] ?? []), [
    "./projects/app/.env",
    "./.state/secrets/key.pem",
  ]);

  const { stdout } = await home.kevin(["policy", "show"]);
  assert.match(stdout, /SHOP_TOKEN \(a credential/);
  assert.doesNotMatch(stdout, /fig-90210|OpenCode/);
});
