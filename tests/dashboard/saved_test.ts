import assert from "assert";
import { scratchHome } from "../support/home.ts";
import { inDays, writeManyTasks, writeTask } from "../tasks/sample.ts";
import { writeTurns } from "./busy_home.ts";

const textOf = (html) => html.replace(/<(script|style)>[^]*?<\/\1>|<[^>]+>/g, " ").replace(/\s+/g, " ");

Deno.test("the saved page agrees with `today` and the doctor, and charts old sessions", async () => {
  await using home = await scratchHome();
  const firstView = async () => textOf(home.read((await home.tool("dashboard")).path).split('id="tasks"')[0]);
  assert.match(await firstView(), /No problems in the home/);

  writeTask(home, "p", "p-001", { title: "Done by hand today", status: "done" });
  writeTask(home, "p", "p-002", { title: "Done by hand earlier", status: "done", updated: inDays(-20) });
  writeTurns(home, "codex", "2021-03-04T10:00:00+00:00", ["An old question", "An old answer"]);
  home.write("USER.md", "- Time zone: Mars/Olympus\n");
  home.write("reports/broken.md", "---\ntitle: [\n---\nText\n");
  home.write("reports/utf16.md", new Uint8Array([255, 254, 72, 0]));
  home.write("knowledge/raw/sessions/mine.md", "---\nsession: mine\nhost: codex\nstarted: whenever\n---\n");
  const shown = await firstView();
  assert.equal((await home.tool("today")).closed.total, 1);
  assert.match(
    shown,
    /1 Closed in 7 days .* Finished today 1 P2 Done by hand today .* Marked finished 1 P2 Done by hand earlier/,
  );
  assert.match(shown, /4 Mar 2021: .*1 in Codex.* at most 1 a day 4 Mar 2021 Codex 1 An old question/);
  assert.match(shown, /3 Problems .*Mars\/Olympus.*reports\/utf16.md: it is not UTF-8.*Cannot read reports\/broken.md/);
});

Deno.test("a saved page that cannot hold every task says so, and has no dead link", async () => {
  await using home = await scratchHome();
  writeManyTasks(home, 2510);
  const html = home.read((await home.tool("dashboard")).path);
  const ids = new Set([...html.matchAll(/ id="([^"]+)"/g)].map(([, id]) => id));
  assert.equal([...ids].filter((id) => id.startsWith("task/")).length, 2500);
  assert.deepEqual([...html.matchAll(/<a href="#([^"]*)"/g)].map(([, id]) => id).filter((id) => !ids.has(id)), []);
  assert.match(html, /data-unsaved="10"[^]*more are not on this page/);
});

Deno.test("`kevin dashboard --open` hands the desktop a file that git ignores, and says when that fails", async () => {
  await using home = await scratchHome();
  const env = { PATH: `${home.root}/bin:${home.machine.env.PATH}` };
  const open = (script: string) => {
    for (const name of ["xdg-open", "open"]) {
      home.write(`bin/${name}`, `#!/bin/sh\n${script}\n`);
      Deno.chmodSync(`${home.root}/bin/${name}`, 0o755);
    }
    return home.kevin(["dashboard", "--open"], { env });
  };
  const { stdout } = await open('echo "$1" > opened');
  assert.deepEqual([stdout, home.read("opened")], Array(2).fill(`${home.root}/reports/dashboard.html\n`));
  assert.equal((await home.machine.run(["git", "check-ignore", stdout.trim()], { cwd: home.root })).code, 0);
  assert.match((await open("exit 3")).stderr, /Wrote .*dashboard.html, but .* Open it in a browser/);
});
