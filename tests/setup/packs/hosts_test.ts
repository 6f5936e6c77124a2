import assert from "assert";
import { writeSecret } from "../../../home/secrets.ts";
import { isEnabled } from "../../../packs/enabled.ts";
import { loopback } from "../../packs/loopback.ts";
import { scratchHome } from "../../support/home.ts";
import { MAIN_HOSTS, toolJson } from "../../support/hosts.ts";
import { SANDBOX, testNeeding } from "../../support/needs.ts";

for (const host of MAIN_HOSTS) {
  testNeeding(SANDBOX, `${host.name}: packs reach outside only with the user's approval`, async (t) => {
    await using home = await scratchHome({ hasSkills: false });
    await using github = loopback(({ method }) =>
      Response.json(method === "GET" ? [] : { number: 9, html_url: "https://github.test/9" })
    );
    const { machine, root } = home;
    const app = `${machine.userHome}/app`;
    home.write(`${app}/.gitignore`, ".env\n");
    home.write(`${app}/.env`, "KEY=value-in-the-env-file\n");
    await machine.run(["sh", "-c", "git init && git add -A && git commit -m Start"], { cwd: app });
    await writeSecret(home.open(), "GITHUB_TOKEN", "value-of-the-token");
    await home.json(["pack", "worktree", "add", app]);
    if (host.name === "codex") await home.json(["pack", "worktree", "root", "~/trees"]);
    home.settings(({ env }) =>
      Object.assign(env, { KEVIN_GITHUB_API_URL: github.origin, KEVIN_HTTP_HOSTS: github.host })
    );
    const create = { tool: "github_issue_create", input: { repo: "ada/engine", title: "Gears slip" } };
    const setUp = { tool: "setup_worktree", input: { repository: "app", branch: "fix" } };

    await t.step("the enable tool works in the server once the user agrees", async () => {
      const script = ["github", "http", "worktree"].map((name) => ({ tool: "pack_enable", input: { name } }));
      const session = await host.run(machine, { home: root, approve: true, script });
      assert.equal(session.prompts.length, 3);
      for (const result of session.results.slice(0, 3)) assert(toolJson(result).restart);
      assert.match((await home.kevin(["init", "--dry-run"])).stdout, /nothing to change/);
    });

    await t.step("headless, a granted read tool runs and no ask tool does", async () => {
      await home.json(["seed", "export", "seed.zip"]);
      const { results } = await host.run(machine, {
        home: root,
        script: [
          { tool: "github_pr_list", input: { repo: "ada/engine" } },
          { tool: "list_worktrees" },
          { tool: "seed_import", input: { path: "seed.zip" } },
          create,
          setUp,
          { tool: "curl_run", input: { url: github.origin } },
          { tool: "pack_disable", input: { name: "http" } },
        ],
      });
      assert.equal(toolJson(results[0]).count, 0);
      assert.deepEqual(toolJson(results[1]).repositories, [{ path: app }]);
      assert.match(results[2]!, /permission|approv|reject|cancel/i);
      assert.deepEqual(github.seen.map(({ method, url }) => `${method} ${url.pathname}`), [
        "GET /repos/ada/engine/pulls",
      ]);
      assert.deepEqual((await home.tool("list_worktrees")).worktrees, []);
      assert(isEnabled(home.open().policy, "http"));
    });

    await t.step(
      "once approved the ask tools run, and neither the token nor a copied .env reaches the model",
      async () => {
        const session = await host.run(machine, {
          home: root,
          approve: ({ kind }) => kind === "tool",
          script: [create, setUp, (results) => {
            const path = toolJson(results[1]).path;
            // A name that the guard cannot see, so that the sandbox is what is tested.
            home.write("reports/look.sh", `cd '${path}'; cat .gitignore .env '${app}/.env'; echo edited >new.txt\n`);
            return { shell: "sh reports/look.sh" };
          }],
        });
        assert.equal(toolJson(session.results[0]).number, 9);
        const { path } = toolJson(session.results[1]);
        assert.equal(home.read(`${path}/.env`), "KEY=value-in-the-env-file\n");
        assert.equal(home.read(`${path}/new.txt`), "edited\n", session.results[2]);
        assert.doesNotMatch(session.seen, /value-of-the-token|value-in-the-env-file/);
      },
    );
  });
}
