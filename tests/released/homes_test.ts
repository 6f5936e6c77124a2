/** A home that a release wrote opens whole. `record.ts` says what was done in each of these homes. @module */
import assert from "assert";
import { join } from "path";
import { FORMAT } from "../../home/layout.ts";
import { hostSession, started } from "../sessions/samples.ts";
import { filesHolding, homeAt } from "../support/home.ts";
import { MAIN_HOSTS, toolJson } from "../support/hosts.ts";
import { scratchMachine } from "../support/machine.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { REPOSITORY } from "../support/packages.ts";
import { ARCHIVES, unpack } from "./archive.ts";

/** What the user wrote or said, as opposed to Kevin's wiring, templates and derived files. */
const USERS_OWN =
  /^kevin\/(?:USER\.md|IDENTITY\.md|\.state\/secrets\/\.env|(?:knowledge|projects|reports)\/.+\/.+\.md)$/;

async function upgradedHome(archive) {
  const machine = await scratchMachine();
  const files = unpack(join(ARCHIVES, archive), { userHome: machine.userHome, kevin: REPOSITORY });
  const home = homeAt(machine, join(machine.userHome, "kevin"));
  await machine.run(["git", "init", "-q", home.root]);
  await home.json(["upgrade", "--yes"]);
  return { ...home, files, [Symbol.asyncDispose]: machine[Symbol.asyncDispose] };
}

const archives = [...Deno.readDirSync(ARCHIVES)].map(({ name }) => name).sort();

Deno.test("every earlier home format has a fixture", () => {
  for (let format = 1; format < Math.max(2, FORMAT); format++) assert(archives.includes(`format-${format}.txt`));
});

for (const archive of archives) {
  Deno.test(`${archive}: an upgrade keeps the user's files and settings, and a second one changes nothing`, async () => {
    await using home = await upgradedHome(archive);
    const own = Object.entries(home.files).filter(([path]) => USERS_OWN.test(path));
    assert(own.length >= 15, own.map(([path]) => path).join("\n"));
    for (const [path, text] of own) assert.equal(home.read(`../${path}`), text, path);
    assert.match(home.read("AGENTS.md"), /- Answer in British English\./);

    const { model, permissions, env } = JSON.parse(home.read(".claude/settings.json"));
    assert.equal(model, "opus");
    assert(permissions.deny.includes("Read(/knowledge/diary/**)"));
    assert(!permissions.ask.includes("Bash(gh pr create *)"), "a default that the user removed stays removed");
    assert.deepEqual([env.KEVIN_PACK_HTTP, env.KEVIN_HTTP_WEATHER_KEY_URL], ["on", "https://weather.example.com"]);
    assert.equal((await home.json(["policy", "check", "terraform destroy -auto-approve"])).decision, "deny");
    assert.deepEqual(await home.json(["secret", "list"]), ["WEATHER_KEY"]);
    assert.equal(JSON.parse(home.read(".state/home.json")).format, FORMAT);
    assert.match(
      JSON.parse(home.read(".codex/hooks.json")).hooks.UserPromptSubmit[0].hooks[0].command,
      /prompt-context/,
    );
    assert.deepEqual((await home.json(["upgrade", "--yes"])).home.steps, []);

    const { checks } = await home.json(["doctor"]);
    assert.deepEqual(checks.filter(({ area, status }) => area === "Home" && status !== "pass"), []);
  });

  Deno.test(`${archive}: sessions, lessons, pages, tasks and reports are all there`, async () => {
    await using home = await upgradedHome(archive);
    const { context, banner } = await started(home, "codex");
    for (const text of ["Never book me before 10", "walnuts", "[[concepts/launch]]", "Water the basil", "the boiler"]) {
      assert(context.includes(text), text);
    }
    assert.doesNotMatch(context, /Indent with tabs/);
    assert.doesNotMatch(banner, /fail|stale|cannot/i);

    const sessions = await home.json(["sessions", "list"]);
    assert.deepEqual(sessions.map(({ id }) => id).sort(), ["boiler", "launch-april", "launch-march"]);
    assert.equal((await home.json(["import"])).turns, 0, "nothing is captured twice");
    const { turns } = await home.tool("session_get", { id: "launch-april" });
    assert.deepEqual(turns.map(({ text }) => text), [
      "We moved the launch to 14 April.",
      "The launch is now on 14 April.",
    ]);

    const kinds = { boathouse: "page", Hydra: "note", serviced: "session", pesto: "task", "runner beans": "report" };
    for (const [query, kind] of Object.entries(kinds)) {
      assert.equal((await home.tool("recall", { query })).hits[0]?.kind, kind, query);
    }
    assert.deepEqual((await home.tool("recall", { query: "tamarind" })).hits, [], "the denied diary stays unread");

    const basil = JSON.stringify(await home.tool("task_get", { id: "ga-001" }));
    for (const text of ["2026-05-04", "herbs", "Fill the can", "The leaves are yellow"]) {
      assert(basil.includes(text), text);
    }
    assert.deepEqual((await home.tool("task_get", { id: "ga-002" })).depends_on, ["ga-001"]);
    assert.equal((await home.tool("task_get", { id: "ga-003" })).status, "done");
    assert.equal((await home.tool("task_create", { project: "garden", title: "Net the cherries" })).id, "ga-004");

    const next = await home.tool("compile_next");
    assert.deepEqual(next.sources, ["knowledge/raw/sessions/2026-03-01/0900-claude-boiler.md"]);
    assert.equal((await home.tool("knowledge_lint")).errors, 0);
  });

  Deno.test(`${archive}: what was forgotten stays forgotten, and a stored secret stays redacted`, async () => {
    await using home = await upgradedHome(archive);
    hostSession(home, "claude", "later", ["Ask Quillon Vex about marigold-7741-lantern today.", "I will."]);
    await home.json(["import"]);
    const { turns } = await home.tool("session_get", { id: "later" });
    assert.equal(turns[0].text, "Ask [forgotten] about [redacted] today.");
    // The host's transcript of the forgotten session is still there, and the import has just read it.
    for (const text of ["Quillon", "gooseberry"]) assert.deepEqual(filesHolding(home.root, text), [], text);
  });

  for (const host of MAIN_HOSTS) {
    testNeeding(
      SANDBOX,
      `${archive}: ${host.name} starts in the upgraded home, with its memory and tools`,
      async () => {
        await using home = await upgradedHome(archive);
        const script = [{ tool: "recall", input: { query: "launch venue" } }];
        const { code, stderr, requests, results } = await host.run(home.machine, { home: home.root, script });
        assert.equal(code, 0, stderr);
        assert.match(JSON.stringify(requests[0].body), /Never book me before 10/);
        assert.equal(toolJson(results[0]).hits[0].path, "knowledge/concepts/launch.md");
      },
    );
  }
}
