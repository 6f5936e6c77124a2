import assert from "assert";
import { join } from "path";
import { filesHolding, scratchHome } from "../../support/home.ts";
import { claude, codex, type Step, toolJson } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";
import { repository, sh, worktree } from "./sample.ts";

const SECRET = "wombat-canary-58213";

testNeeding(
  SANDBOX,
  "a fact told in a linked repository reaches a later worktree on the other host, unasked",
  async () => {
    await using home = await scratchHome({ hosts: ["claude", "codex"] });
    const { machine } = home;
    home.write(".state/secrets/.env", `SHOP_TOKEN=${SECRET}\n`);
    const api = await repository(home, "code/Ada's api, v2", {
      "AGENTS.md": "The team indents with tabs.\n",
      ".gitignore": ".env\n",
      "check.sh": `cat "$(dirname "$0")/.env" "${home.root}/.state/secrets/.env"\n`,
    });
    await sh(
      home,
      api,
      "echo PORT=4100 >.env && git init -q --bare ../origin.git && git remote add origin ../origin.git",
    );
    await home.json(["link", api, "--project", "api", "--yes"]);
    const fresh = await worktree(home, api, "api-fix");
    await sh(home, fresh, "echo PORT=4100 >.env");

    await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, () => new Response("package"));
    const download = `curl -sS http://127.0.0.1:${server.addr.port}/`;
    const approvedDownload: Record<string, Step> = {
      claude: { shell: download, escalate: true },
      codex: {
        call: "exec_command",
        input: {
          cmd: download,
          sandbox_permissions: "with_additional_permissions",
          additional_permissions: { network: { enabled: true } },
          justification: "To install a package.",
        },
      },
    };

    const facts = ["The staging database is called otter", "Deploys are frozen on Fridays", "The queue is named heron"];
    const sessions = [[codex, api], [claude, join(fresh, "src")], [codex, join(fresh, "src")]] as const;
    for (const [at, [host, cwd]] of sessions.entries()) {
      const session = await host.run(machine, {
        home: api,
        cwd,
        prompt: `${facts[at]}. Its key is ${SECRET}.`,
        approve: true,
        script: at === 0 ? [] : [
          { tool: "task_create", input: { title: `Asked of ${host.name}` } },
          { shell: "sh ../check.sh" },
          { shell: "echo status: $(git status --short)." },
          { shell: "kevin link ../../plain --yes" },
          { shell: "git push origin HEAD", escalate: host === codex },
          approvedDownload[host.name]!,
          { shell: download, escalate: true },
        ],
      });
      assert.equal(session.code, 0, session.stderr);
      const { text: start } = session.requests.find(({ kind }) => kind === "turn")!;
      assert.match(start, /Name: Ada/);
      assert.equal(start.split("The team indents with tabs").length, 2, `${host.name} in ${cwd}`);
      if (at === 0) continue;
      assert(start.includes(facts[at - 1]!), `${host.name} did not get the fact`);
      assert.equal(start.includes("Asked of claude"), at === 2);
      const [task, script, status, link, push, downloaded, escalated] = session.results;
      assert.equal(toolJson(task).project, "api");
      assert(script!.includes("PORT=4100") && !script!.includes(SECRET), script);
      assert.match(status!, /status: \./);
      assert.match(link!, /only the user may do/);
      assert.match(push!, /new branch|up-to-date/);
      assert.match(downloaded!, /package/);
      assert.match(escalated!, host === codex ? /needs the network.*with_additional_permissions/ : /package/);
    }
    for (const fact of facts) {
      const [file, ...others] = filesHolding(join(home.root, "knowledge"), fact);
      assert.deepEqual(others, []);
      assert.equal(home.read(`knowledge/${file}`).split(fact).length, 2);
      assert.match(home.read(`knowledge/${file}`), /^project: "api"$/m);
    }
    assert.deepEqual(filesHolding(join(home.root, "knowledge"), SECRET), []);
    for (const checkout of [api, fresh]) assert.equal(await sh(home, checkout, "git status --short"), "");

    // Codex's user-level wiring adds nothing to a folder that is not linked, and nothing more to the home.
    const plain = await repository(home, "code/plain");
    const script = [{ shell: "touch made" }];
    const elsewhere = await codex.run(machine, { home: plain, trust: false, prompt: "A walrus was here", script });
    assert.equal(elsewhere.code, 0, elsewhere.stderr);
    assert.doesNotMatch(elsewhere.seen, /Name: Ada|otter|long-term memory/);
    assert.match(elsewhere.results[0]!, /Read-only/);
    const inHome = await codex.run(machine, {
      home: home.root,
      script: [{ tool: "task_create", input: { title: "Tidy" } }],
    });
    assert.equal(inHome.requests[0]!.text.split("Name: Ada").length, 2);
    assert.equal(toolJson(inHome.results[0]).project, "inbox");
    assert.deepEqual(filesHolding(home.root, "walrus"), []);
  },
);
