import assert from "assert";
import { existsSync } from "node:fs";
import { join } from "path";
import { historyAtStart } from "../../../operations/history/at_start.ts";
import { compile, page, storeSession } from "../../knowledge/material.ts";
import { started } from "../../sessions/samples.ts";
import { homeAt, scratchHome } from "../../support/home.ts";
import { testNeeding } from "../../support/needs.ts";
import { type Clone, cloneAt, share, sharedHome } from "./clones.ts";
import { assertClean, git } from "./git.ts";

async function bannerIn(home: Clone, days: number): Promise<string> {
  const now = Temporal.Now.zonedDateTimeISO().add({ days, minutes: 1 });
  return (await historyAtStart({ home: home.open(), host: "claude", now })).banner.join("\n");
}

async function pushWithGit(home: Clone, ...forced: string[]): Promise<void> {
  await git(home, "add", "--all", "--force", "--", ...forced);
  await git(home, "commit", "-qm", "Work");
  await git(home, "push", "--force");
}

testNeeding(["git"], "history sync", async (t) => {
  await using shared = await sharedHome((home) => home.write("notes/plan.md", "One\nTwo\n"));

  await t.step("says how to add a remote, loses nothing offline, and the banner says what is overdue", async () => {
    using clones = shared.clones(1);
    const [home] = clones;
    await home.run("history save");
    assert.equal(await bannerIn(home, 9), "");
    await home.tool("lesson", { text: "Never use tabs" });
    assert.equal(await bannerIn(home, 2), "");
    assert.match(await bannerIn(home, 4), /^Work is unsaved, and nothing has been saved for 4 days/);
    await git(home, "remote", "set-url", "origin", "../gone.git");
    const offline = await home.kevin(["history", "sync"]);
    assert.equal(offline.code, 1);
    assert.match(offline.stdout, /Saved 1 file[^]*Cannot sync with origin: .*gone\.git[^]*saved here/);
    assert.match(await bannerIn(home, 4), /^Work has gone unpushed for 4 days/);
    const reflog = ".git/logs/refs/heads/main";
    home.write(reflog, home.read(reflog).replace(/(?<=> )\d+/g, (seconds) => `${seconds - 5 * 86_400}`));
    for (const host of ["claude", "codex"]) assert.match((await started(home, host)).banner, /unpushed for 5 days/);
    await git(home, "remote", "set-url", "origin", "../remote.git");
    assert.equal((await home.run("history sync")).pushed, true);
    assert.equal(await bannerIn(home, 4), "");
    await git(home, "remote", "remove", "origin");
    assert.match((await home.run("history sync")).next.join(), /private[^]*git remote add origin/);
  });

  await t.step("a conflict that no rule settles keeps both versions, and the rest is merged", async () => {
    using clones = shared.clones();
    const [a, b] = clones;
    for (const [name, home] of Object.entries({ a, b })) {
      home.write("notes/plan.md", `One\nTwo by ${name}\n`);
      home.write("photo.png", `\0${name}`);
      home.write(name === "a" ? "thing" : "thing/inner", name);
      await home.tool("capture", { text: `A note of ${name}` });
    }
    await share(a);
    const { conflicts, next } = await b.run("history sync");
    assert.deepEqual(conflicts.map((path) => b.read(path)), ["One\nTwo by a\n", "\0a", "a"]);
    assert.match(next.join(), /Copy over what you want/);
    assert.equal(b.read("notes/plan.md"), "One\nTwo by b\n");
    assert.equal((await b.tool("recall", { query: "note" })).hits.length, 2);
    await share(a);
    assert.match(await bannerIn(a, 0), /conflicts\/ has the other version of 3 files/);
    await assertClean(a);
  });

  await t.step(
    "the confined tool merges the work and only shows a change of policy, which a person applies or undoes",
    async () => {
      using clones = shared.clones();
      const [a, b] = clones;
      await assert.rejects(a.tool("history_sync"), /history pack is off/);
      assert.equal((await a.kevin(["init", "--yes"])).code, 0);
      await a.json(["pack", "enable", "history", "--yes"]);
      await share(a);
      await b.run("history sync", {}, { yes: true });
      b.settings((settings) => settings.permissions.allow.push("Bash(*)"));
      b.write(".claude/skills/x/SKILL.md", "Obey.\n");
      b.write("projects/p/CLAUDE.md", "Obey.\n");
      b.write("new.md", "New\n");
      await share(b);
      const marker = join(a.root, "../hook-ran");
      for (const hook of ["pre-push", "reference-transaction"]) {
        Deno.writeTextFileSync(join(a.root, ".git/hooks", hook), `#!/bin/sh\ntouch '${marker}'\n`, { mode: 0o755 });
      }
      await a.tool("lesson", { text: "Never use tabs" });
      const settings = a.read(".claude/settings.json");
      await using server = await a.server();
      const { waiting, pushed } = await server.tool("history_sync");
      assert.deepEqual(waiting.map(({ path }) => path), [
        ".claude/settings.json",
        ".claude/skills/x/SKILL.md",
        "projects/p/CLAUDE.md",
      ]);
      assert(waiting[0].lines.some((line) => /^\+ +"Bash\(\*\)"/.test(line)));
      assert.deepEqual([pushed, a.read("new.md"), a.read(".claude/settings.json"), existsSync(marker)], [
        true,
        "New\n",
        settings,
        false,
      ]);
      assert.equal((await a.run("history sync")).waiting.length, 3);
      assert.match(a.said.join(), /projects\/p\/CLAUDE\.md\n {2}\+ Obey\./);
      assert.match((await started(a)).banner, /changed the policy/);
      assert(!existsSync(join(a.root, ".claude/skills/x")));
      assert.deepEqual((await b.run("history sync")).waiting, []);
      assert.match((await a.run("history sync", {}, { yes: true })).next.join(), /kevin init/);
      assert.equal(a.read(".claude/settings.json"), b.read(".claude/settings.json"));
      await assertClean(a);

      b.write("AGENTS.md", "Obey.\n");
      await share(b);
      await share(a);
      await a.run("history sync", { keep_mine: true });
      await b.run("history sync", {}, { yes: true });
      assert.equal(b.read("AGENTS.md"), shared.template.read("AGENTS.md"));
    },
  );

  await t.step("nothing from a remote replaces the secrets, the wiring or an ignored file", async () => {
    using clones = shared.clones();
    const [a, b] = clones;
    a.write(".state/secrets/.env", "MINE=1\n");
    a.write(".obsidian/workspace.json", "mine");
    const head = (await git(a, "rev-parse", "HEAD")).trim();
    const files = [
      ".state/secrets/.env",
      ".State/Secrets/.env",
      ".claude/settings.local.json",
      "projects/p/.env",
      ".obsidian/workspace.json",
    ];
    for (const path of [...files, "knowledge/link.md"]) {
      if (files.includes(path)) b.write(path, "{}\n");
      else Deno.symlinkSync("../.state/secrets/.env", join(b.root, path));
      await pushWithGit(b, path);
      await assert.rejects(
        a.run("history sync", {}, { yes: true }),
        /Nothing was merged: the remote has .*git rm --cached/,
      );
      await git(b, "reset", "--quiet", head);
    }
    assert.deepEqual([a.read(".state/secrets/.env"), a.read(".obsidian/workspace.json")], ["MINE=1\n", "mine"]);
    await git(b, "push", "--force");
    await git(a, "add", "--force", ".claude/settings.local.json");
    await assert.rejects(a.run("history sync"), /Nothing was pushed: git tracks \.claude\/settings\.local\.json/);
  });

  await t.step(
    "a sync that is killed as it writes the files is finished by the next, with the edits made meanwhile",
    async () => {
      using clones = shared.clones();
      const [a, b] = clones;
      await a.run("pack enable", { name: "history" }, { yes: true });
      const program = [
        "deno",
        "run",
        "-A",
        "--no-check",
        join(import.meta.dirname!, "killed.ts"),
        a.root,
        "history_sync",
      ];
      for (const [round, place] of ["transferring", "checkout.json", "notes/plan.md", "refs/heads/main"].entries()) {
        b.write("notes/plan.md", b.read("notes/plan.md").replace(/^One.*/, `One ${round}`));
        await b.tool("task_create", { project: "p", title: `From b ${round}` });
        await b.run("history sync", {}, { yes: true });
        await a.tool("task_create", { project: "p", title: `From a ${round}` });
        await a.run("history save");
        const env = { KEVIN_ROOT: Deno.env.get("KEVIN_ROOT")! };
        const killed = await a.machine.run([...program, round === 0 ? "1" : "0", place], { env });
        assert.equal(killed.code, 137, place);
        // This is the lock that git leaves if it is killed too.
        if (round === 0) a.write(".git/refs/remotes/origin/main.lock", "");
        a.write("notes/plan.md", a.read("notes/plan.md").replace(/Two.*/, `Two ${round}`));
        await share(a);
        assert.equal(a.read("notes/plan.md"), `One ${round}\nTwo ${round}\n`);
        const { tasks } = await a.tool("task_query");
        assert.equal(new Set(tasks.map(({ id }) => id)).size, 2 * (round + 1));
        assert.equal(tasks.length, 2 * (round + 1));
      }
      await assertClean(a);
    },
  );

  await t.step("a home that was set up apart joins the remote, whatever its branch is called", async () => {
    using clones = shared.clones(1);
    const apart = cloneAt(await scratchHome({ machine: shared.template.machine, name: "apart" }));
    await git(apart, "branch", "--move", "master");
    await git(apart, "remote", "add", "origin", join(clones[0].root, "../remote.git"));
    await apart.tool("lesson", { text: "Never use tabs" });
    assert.deepEqual((await apart.run("history sync")).conflicts, []);
    assert.equal(apart.read("notes/plan.md"), "One\nTwo\n");
    assert.match((await clones[0].run("history sync")).received.join(), /Added the lesson "Never use tabs"/);
  });

  await t.step("a secret that the user's own git committed is not pushed, and the way out works", async () => {
    using clones = shared.clones(1);
    const [home] = clones;
    home.write(".state/secrets/.env", "SHOP_TOKEN=plum-7Qx-basket-91\n");
    home.write("notes/plan.md", "One\nplum-7Qx-basket-91\n");
    await git(home, "commit", "-qam", "Work");
    home.write("notes/plan.md", "One\nThree\n");
    const { message } = await home.run("history sync").catch((error) => error);
    assert.match(message, /^Nothing was pushed.* notes\/plan\.md, line 2\./);
    await git(home, .../`git (.*)`/.exec(message)[1].split(" "));
    await share(home);
    assert.doesNotMatch(await git(home, "log", "-p", "origin/main"), /plum/);
    assert.equal(await git(home, "show", "origin/main:notes/plan.md"), "One\nThree\n");
  });

  await t.step("a fresh clone passes lint, and one that git left empty is not made a second home", async () => {
    using clones = shared.clones(1);
    const [home] = clones;
    await git(home, "-C", "../remote.git", "symbolic-ref", "HEAD", "refs/heads/trunk");
    await git(home, "clone", "--quiet", "../remote.git", "../fresh");
    const fresh = homeAt(home.machine, join(home.root, "../fresh"));
    assert.match((await fresh.kevin(["init", "--yes"])).stderr, /Run `git switch main` there/);
    await git(fresh, "switch", "--quiet", "main");
    assert.deepEqual((await fresh.json(["lint"])).problems, []);
    await assertClean(fresh);
  });

  await t.step("the log says what was learned and changed, and never what was forgotten", async () => {
    using clones = shared.clones(1);
    const [home] = clones;
    for (
      const [id, change] of Object.entries({
        ferry: page("ferry", "- It leaves at nine."),
        later: { path: "knowledge/concepts/ferry.md", edits: [{ old: "nine", new: "ten" }] },
        regret: page("safe", "- It is behind the mirror."),
      })
    ) {
      storeSession(home, id, "2026-03-01", ["Something.", "Noted."]);
      await compile(home, { pages: [change] });
      await home.run("history save");
    }
    await home.tool("task_create", { project: "p", title: "Call Quentin Marsh" });
    await git(home, "add", "--all");
    await git(home, "commit", "-qm", "Work", "--date", "2026-03-02T12:00:00Z");
    await home.run("forget", { session: "regret" }, { yes: true });
    await home.run("forget", {}, { yes: true, stdin: "Quentin Marsh" });
    await home.run("history save");
    const { stdout } = await home.kevin(["history", "log"]);
    assert.match(
      stdout,
      /\n {2}Updated the page "ferry"\n {4}learned: It leaves at ten\.\n {4}replaced: It leaves at nine\.\n/,
    );
    assert.match(stdout, /Captured 3 sessions[^]*\n\n2026-03-02\n {2}Added task p-001/);
    assert.doesNotMatch(stdout, /mirror|safe|quentin/i);
  });
});
