import assert from "assert";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { scratchHome } from "../support/home.ts";
import { testNeeding } from "../support/needs.ts";
import { inDays, writeTask } from "../tasks/sample.ts";
import { launchBrowser } from "./browser.ts";
import { makeBusy } from "./busy_home.ts";

testNeeding(["chromium"], "the dashboard in Chromium", async (t) => {
  await using home = await scratchHome({ name: "my home #1" });
  await using view = await launchBrowser(home);
  const { page } = view;
  const text = (selector: string) => page.locator(selector).innerText();
  const visible = (selector: string) => page.locator(`${selector}:visible`).allInnerTexts();

  await t.step("an empty home says what will be in each panel", async () => {
    await view.show();
    assert.deepEqual(await visible("h2"), [
      "Today",
      "Coming up",
      "Projects",
      "Sessions",
      "Reports",
      "Memory",
      "Health",
    ]);
    assert.equal(await page.locator(".panel:has(.empty)").count(), 7);
    assert.deepEqual(await visible(".figures b"), ["0", "0", "0", "0", "0", "0"]);
  });

  await t.step("a busy home shows its tasks, sessions, memory, reports and health", async () => {
    await makeBusy(home);
    writeTask(home, "garden", "ga-009", { due: "someday" });
    await view.show();
    assert.match(await text("#today"), /OVERDUE[^]*double charges[^]*1 day late[^]*DUE TODAY[^]*Submit the abstract/);
    assert.match(await text("#upcoming"), /home insurance[^]*Tomorrow[^]*LATER[^]*waits for the programme[^]*NO DATE/);
    assert.match(await text("#projects"), /billing-api\s+1 late · 4 open/);
    const stored: { host: string }[] = await home.json(["sessions", "list"]);
    const count = (name: string) => stored.filter(({ host }) => host === name).length;
    assert.deepEqual(await visible(".key"), [`Claude Code ${count("claude")}`, `Codex ${count("codex")}`]);
    assert.match(await text("#memory"), /To compile: \d+ sessions[^]*Webhook retries/);
    assert.match(await text("#reports"), /Morning briefing[^]*Evening briefing/);
    assert.match(await text("#health"), /ga-009-task.md, line 7[^]*Denied cat\s+Read\(\*\*\/.env\)/);
  });

  await t.step("the keyboard filters, moves, opens a project and clears", async () => {
    await page.keyboard.type("/GARDEN frame");
    assert.deepEqual([await visible("a.title"), await text("#matches")], [
      ["Build a cold frame", "Build a cold frame"],
      "1 match",
    ]);
    await page.keyboard.press("ArrowDown");
    assert.equal(await text(":focus"), "Build a cold frame");
    await page.keyboard.press("j");
    assert.match(await text(":focus"), /^garden/);
    await page.keyboard.press("Escape");
    assert.deepEqual([(await visible("h2")).length, await visible("#projects a.title")], [7, []]);
    await page.keyboard.press("Enter");
    assert.equal((await visible("#projects a.title")).length, 2);
  });

  await t.step("it follows the system's light or dark, and the switch overrides that", async () => {
    const isDark = async () =>
      Number(/\d+/.exec(await page.evaluate("getComputedStyle(document.body).backgroundColor"))) < 128;
    assert.equal(await isDark(), false);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.equal(await isDark(), true);
    await page.click("#theme");
    assert.equal(await isDark(), false);
  });

  await t.step("users' text stays text, fits a phone, and links to its file", async () => {
    const markup = `</script><img src="http://127.0.0.1:9/x" onerror='document.title=1'> &amp; ${"w".repeat(50)}`;
    await home.tool("task_create", { project: "p", title: markup, labels: [markup], assignee: markup, due: inDays(0) });
    await home.tool("report_write", { title: markup, body: markup });
    writeTask(home, `a "b" <i> #? 100%`, "x-001", { title: "password=hunter2hunter2" });
    home.write("IDENTITY.md", "- Name: </title><i>K\n");
    await page.setViewportSize({ width: 360, height: 700 });
    await view.show();
    assert((await visible("#today a.title")).includes(markup));
    assert.deepEqual([await page.locator("img, i").count(), (await page.content()).includes("hunter2")], [0, false]);
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
    const links: string[] = await page.evaluate("[...document.querySelectorAll('main a')].map((link) => link.href)");
    assert(links.length > 20);
    assert.deepEqual(links.filter((link) => !existsSync(fileURLToPath(link))), []);
  });

  await t.step("it loaded nothing but itself, with no error", () => {
    assert.deepEqual([[...new Set(view.requests)], view.errors], [[page.url()], []]);
  });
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
