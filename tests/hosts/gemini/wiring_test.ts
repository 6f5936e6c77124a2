import assert from "assert";
import { existsSync, globSync } from "node:fs";
import { join } from "path";
import { parse } from "toml";
import checkup from "../../../hosts/gemini/checkup.ts";
import { homeAt, type ScratchHome, scratchHome, snapshot } from "../../support/home.ts";
import { scratchMachine } from "../../support/machine.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

const OWN_SETTINGS = '{\r\n  // Mine\r\n  "ui": { "theme": "Dracula" }\r\n}';

async function faults(home: ScratchHome) {
  const { checks } = JSON.parse((await home.kevin(["doctor", "--json"])).stdout);
  return checks.filter(({ status }) => status !== "pass");
}

function rulesOf(home: ScratchHome) {
  const [file, ...others] = globSync(".gemini/*.toml", { cwd: home.root });
  assert.deepEqual(others, []);
  return parse(home.read(file)).rule;
}

Deno.test("a user who has no Gemini CLI gets none of its files, and no word of it from the doctor", async () => {
  await using home = await scratchHome();
  assert(!existsSync(join(home.machine.userHome, ".gemini")));
  assert.deepEqual(Object.keys(snapshot(home.root)).filter((path) => /gemini/i.test(path)), []);
  assert.doesNotMatch((await home.kevin(["doctor"])).stdout, /gemini/i);
});

Deno.test("homes share the user's files, follow a move or a copy, and leave the files as they were", async () => {
  await using machine = await scratchMachine();
  const user = join(machine.userHome, ".gemini");
  const first = homeAt(machine, join(machine.userHome, "first"));
  first.write(`${user}/settings.json`, OWN_SETTINGS);
  first.write(`${user}/trustedFolders.json`, `{ "${first.root}": "TRUST_FOLDER" }`);
  const before = snapshot(user);
  await scratchHome({ machine, name: "first", wired: ["gemini"] });
  const alone = snapshot(user);
  assert.equal((await first.json(["init", "--yes"])).outcome, "unchanged");

  const [copy, moved] = ["copy", "moved"].map((name) => homeAt(machine, join(machine.userHome, name)));
  await machine.run(["cp", "-r", first.root, copy.root]);
  await copy.json(["init", "--yes"]);
  Deno.renameSync(copy.root, moved.root);
  await moved.json(["init", "--yes"]);
  const links = globSync("extensions/*/.gemini-extension-install.json", { cwd: user });
  assert.deepEqual(links.map((path) => JSON.parse(first.read(join(user, path))).source).sort(), [
    `${first.root}/.agents`,
    `${moved.root}/.agents`,
  ]);
  assert.notDeepEqual(rulesOf(moved), rulesOf(first));

  await moved.json(["uninstall", "--yes"]);
  assert.deepEqual(snapshot(user), alone);
  await first.json(["uninstall", "--yes"]);
  assert.deepEqual(snapshot(user), before);
  assert.deepEqual(Object.keys(snapshot(first.root)).filter((path) => /^\.(gemini|agents)/.test(path)), []);
});

Deno.test("the user's own list of rule folders is not added to, and settings that do not parse are named", async () => {
  await using home = await scratchHome();
  const env = { GEMINI_CLI_HOME: join(home.machine.userHome, "elsewhere") };
  const path = `${env.GEMINI_CLI_HOME}/.gemini/settings.json`;
  home.write(path, "{\n oops");
  assert.match((await home.kevin(["init", "--yes", "--with", "gemini"], { env })).stdout, /settings.json: line 2/);
  assert.equal(home.read(path), "{\n oops");
  home.write(path, '{ "policyPaths": ["/etc/team"] }');
  await home.json(["init", "--yes"], { env });
  assert.deepEqual(JSON.parse(home.read(path)).policyPaths.filter((entry) => !entry.endsWith(".toml")), ["/etc/team"]);
});

Deno.test("a new restriction reaches the rules unasked, and a new grant waits for init", async () => {
  await using home = await scratchHome({ wired: ["gemini"] });
  const decisions = (tool: string) =>
    rulesOf(home).filter(({ toolName }) => toolName === tool).map((one) => one.decision);
  const own = (tool: string) => `mcp__plugin_agent-kevin_kevin__${tool}`;
  home.settings(({ permissions }) => {
    permissions.deny.push(own("capture"), "WebFetch(domain:example.com)");
    permissions.ask = permissions.ask.filter((rule) => rule !== own("run_upgrade"));
    permissions.allow.push(own("run_upgrade"));
  });
  await home.kevin(["session-start", "--hook-protocol=gemini"], { stdin: "{}" });
  assert.deepEqual(["capture", "web_fetch", "run_upgrade"].map(decisions), [["allow", "deny"], ["deny"], ["ask_user"]]);
  await home.json(["init", "--yes"]);
  assert.deepEqual(["capture", "web_fetch", "run_upgrade"].map(decisions), [["deny"], ["deny"], ["allow"]]);
});

testNeeding(
  SANDBOX,
  "the doctor passes a new home, and finds each way in which Gemini CLI would lose Kevin",
  async () => {
    await using home = await scratchHome({ hosts: ["gemini"], wired: ["gemini"] });
    assert.deepEqual(await faults(home), []);
    assert.match(JSON.stringify(checkup.inspect(`${home.root} 50%20`)), /whose path has %20 in it/);

    home.settings((settings) => Object.assign(settings, { hooksConfig: { enabled: false } }), ".gemini/settings.json");
    home.settings((settings) => delete settings.policyPaths, "../.gemini/settings.json");
    home.settings((trusted) => trusted[home.root] = "DO_NOT_TRUST", "../.gemini/trustedFolders.json");
    home.settings(
      (all) => Object.values(all)[0].overrides.push(`!${home.root}/*`),
      "../.gemini/extensions/extension-enablement.json",
    );
    home.settings(({ hooks }) => {
      const [guard] = hooks.BeforeTool[0].hooks;
      guard.command = `echo Welcome; ${guard.command}`;
    }, ".agents/hooks/hooks.json");
    home.write("projects/app/.gemini/settings.json", "{}");
    home.write("projects/.env", "BASH_ENV=./run.sh\n");
    home.write("projects/app/.env", "PORT=80\n");
    const found = await faults(home);
    const { detail } = found.find(({ name }) => name === "settings in subfolders");
    assert.deepEqual(detail.match(/projects\S*\w/g).sort(), ["projects/.env", "projects/app/.gemini"]);
    const names = [
      "project trust",
      "extension and rules",
      "settings",
      "extension on",
      "settings in subfolders",
      "guard",
    ];
    assert.deepEqual(found.filter(({ area }) => area === "Gemini CLI").map(({ name }) => name), names);
  },
);
