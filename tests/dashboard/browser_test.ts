import assert from "assert";
import { eventually } from "../support/eventually.ts";
import { scratchHome } from "../support/home.ts";
import { testNeeding } from "../support/needs.ts";
import { inDays, writeTask } from "../tasks/sample.ts";
import { DESKTOP, launchBrowser, PHONE } from "./browser.ts";
import { makeBusy } from "./busy_home.ts";
import { serve } from "./served.ts";

const CHARGES = "Stop double charges when a webhook is retried";
const PAGE = "knowledge/concepts/webhook-retries.md";
const MARKUP = `</script><img src="http://127.0.0.1:9/x" onerror='document.title=1'> &amp; ${"w".repeat(50)}`;
const MARKDOWN = `${MARKUP}\n\n![chart](http://127.0.0.1:9/y.png) [run](javascript:alert(1)) [[<i>|<i>]]\n\n` +
  `| ${"wide ".repeat(3)} | ${"w".repeat(60)} |\n| :-: | --: |\n| a | b |\n\n\`\`\`"><i>\n${
    "code ".repeat(40)
  }\n\`\`\``;

testNeeding(["chromium"], "the dashboard in Chromium", async (t) => {
  await using home = await scratchHome({ name: "my home #1" });
  await using view = await launchBrowser(home);
  await using server = await serve(home);
  const { page, visible } = view;
  const { keyboard } = page;
  const text = (selector) => page.locator(`${selector}:visible`).first().innerText();
  const see = (selector, hasText) =>
    page.locator(`${selector}:visible`, { hasText }).first().waitFor()
      .catch(async () => assert.fail(`No ${selector} has ${hasText}:\n${await text("main")}`));
  const panel = (title) => `[data-panel="${title}"]`;
  const isDark = async () =>
    Number(/\d+/.exec(await page.evaluate("getComputedStyle(document.body).backgroundColor"))) < 128;
  /** Reaches a control by Tab alone, and presses Enter. */
  const enter = async (name) => {
    const isThere = "name => (document.activeElement.ariaLabel ?? document.activeElement.textContent).trim() === name";
    for (let presses = 0; !await page.evaluate(`(${isThere})(${JSON.stringify(name)})`); presses++) {
      assert(presses < 80, `Tab does not reach ${name}`);
      await keyboard.press("Tab");
    }
    await keyboard.press("Enter");
  };
  const search = async (query, titles) => {
    await keyboard.press("Escape");
    await keyboard.press("/");
    await keyboard.insertText(query);
    let found;
    await eventually(
      async () => `${found = await visible("a.title")}` === `${titles}`,
      () => `${query} found ${found}`,
    );
  };
  const places = { served: () => page.goto(server.url), saved: view.showSaved };

  await t.step("an empty home says how to fill it", async () => {
    for (const open of Object.values(places)) {
      await open();
      assert.match(await text(panel("Today")), /kevin task \w+ .*run claude or codex/);
      assert.match(await text(panel("Reports")), /\/agent-kevin:morning-briefing in Claude Code/);
    }
    await makeBusy(home);
    writeTask(home, "bus", "bd-001", { title: "バスの時刻" });
    writeTask(home, "bus", "bd-002", { title: "パスを更新", status: "done", closed: inDays(-1) }, "At the kiosk.");
    await home.tool("task_create", { project: "p", title: MARKUP, labels: [MARKUP], description: MARKDOWN });
    writeTask(home, `a "b" <i> #? 100%`, "x-001", { title: "password=hunter2hunter2" });
    home.write("IDENTITY.md", "- Name: </title><i>K\n");
  });

  for (const [place, open] of Object.entries(places)) {
    await t.step(`${place}: the keyboard searches and reads, and Back keeps the search, place and theme`, async () => {
      await open();
      assert.match(
        await text(panel("Today")),
        /OVERDUE[^]*double charges[^]*1 day late[^]*DUE TODAY[^]*Submit the abstract/,
      );
      await enter("Switch between light and dark");
      await search("kiosk", ["パスを更新"]);
      await search("bd-1", ["バスの時刻"]);
      await search("バス", ["バスの時刻"]);
      await search("don't deploy", [CHARGES]);
      assert.equal(await text("#matches"), "1 match");
      await keyboard.press("ArrowDown");
      await keyboard.press("Enter");
      await see("h1", CHARGES);
      assert.deepEqual([await visible(".prose code"), await visible(".prose h2")], [["handleCharge"], [
        "Description",
        "Checklist",
        "Thread",
      ]]);
      await enter("Webhook retries");
      await see("h1", "Webhook retries");
      await page.locator(".traced a:visible").first().press("Enter");
      await see(".turn:target", "Support confirmed");
      for (let step = 0; step < 3; step++) await page.goBack();
      await see("a.title:focus", CHARGES);
      assert.deepEqual([await page.inputValue("#search"), await isDark()], ["don't deploy", true]);

      await keyboard.press("Escape");
      await enter("Sessions");
      await see("h1", "Sessions");
      await keyboard.press("j");
      for (let row = 0; row < 24; row++) await keyboard.press("ArrowDown");
      const position = "[scrollY, document.activeElement.href]";
      const before = await page.evaluate(position);
      assert(before[0] > 0 && before[1].endsWith(await page.locator("a.title:visible").nth(24).getAttribute("href")));
      await keyboard.press("Enter");
      await see(".turn", "Here is what I found");
      await page.goBack();
      await see("a.title:focus");
      assert.deepEqual(await page.evaluate(position), before);

      // The same with a mouse, on a fresh page. The browser scrolls to a fragment only as it draws.
      const scroll =
        "new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame)).then(() => scrollY)";
      await open();
      await page.click(".parts a:text-is('Sessions')");
      await see("h1", "Sessions");
      assert.equal(await page.evaluate(scroll), 0);
      const link = page.locator("a.title:visible").nth(24);
      await link.scrollIntoViewIfNeeded();
      const left = await page.evaluate(scroll);
      await link.click();
      await see(".turn", "Here is what I found");
      await page.evaluate(scroll);
      await page.goBack();
      await see("a.title:focus");
      assert.equal(await page.evaluate(scroll), left);
      await page.evaluate("localStorage.clear()");
    });

    await t.step(
      `${place}: each view fits, light and dark, with no serious fault, and stored text stays text`,
      async () => {
        await open();
        const addresses = place === "saved" ? ["today", "task/p-001", "health"] : [
          "",
          "task/p-001",
          "task/ba-014",
          `file/${PAGE}`,
          "memory",
          "briefing",
          "sessions?host=codex",
          "health",
          "?q=webhook",
        ];
        for (const address of addresses) {
          await page.goto(place === "saved" ? `${page.url().split("#")[0]}#${address}` : server.url + address);
          if (place === "served") await keyboard.press("e");
          for (const [size, colorScheme] of [[DESKTOP, "dark"], [PHONE, "light"]]) {
            await Promise.all([page.setViewportSize(size), page.emulateMedia({ colorScheme })]);
            assert.deepEqual([await isDark(), await view.faults()], [colorScheme === "dark", []], address);
          }
          if (address === addresses[0]) {
            assert.deepEqual(await visible(".tag"), ["active", "active", "unblocked", "done", "blocked", "pinned"]);
          }
          if (address === "task/p-001") {
            assert.deepEqual([await text("h1"), await text(".prose p")], [MARKUP, MARKUP.replace("&amp;", "&")]);
          }
          assert.equal(await page.locator("img, i, a[href^=java]").count(), 0);
          assert(!(await page.content()).includes("hunter2"));
        }
        await page.setViewportSize(DESKTOP);
      },
    );
  }

  await t.step("saved: it reads with no script, and says when it is out of date", async () => {
    const url = page.url().split("#")[0];
    assert.deepEqual(await visible("#outdated"), []);
    const later = await view.browser.newPage();
    await later.clock.setFixedTime(Date.now() + 86_400_000);
    await later.goto(url);
    await later.locator("#outdated:visible", { hasText: "out of date" }).waitFor();
    const plain = await view.browser.newPage({ javaScriptEnabled: false, viewport: PHONE });
    await plain.goto(url);
    await plain.locator("a:visible", { hasText: "Morning briefing" }).press("Enter");
    await plain.locator("table:visible").waitFor();
    assert.deepEqual(await plain.locator("h1:visible").allInnerTexts(), ["Morning briefing"]);
  });

  await t.step("served: the keyboard adds, closes, reopens, ticks and edits a task", async () => {
    const task = (id) => home.tool("task_get", { id });
    await page.goto(server.url);
    await keyboard.press("n");
    for (const message of ["Added in-001 to inbox", "An open task has that title"]) {
      await keyboard.insertText("Water the basil tomorrow at 9am every day");
      await keyboard.press("Enter");
      await see(":is(#toast p, .error)", message);
    }
    await enter("Go ahead anyway");
    await see(panel("Coming up"), /Water the basil\s*in-002 · inbox · every day\s*Tomorrow 09:00/);
    await keyboard.press("Escape");
    await keyboard.type("jx");
    await see("#toast p", "Closed ba-014");
    assert.equal((await task("ba-014")).status, "done");
    await page.locator("#toast button").press("Enter");
    await see("#toast p", "Saved ba-014");
    assert.equal((await task("ba-014")).status, "active");

    await page.goto(`${server.url}task/ba-014`);
    await enter("Store each event's id before charging");
    await keyboard.press("Tab");
    await keyboard.press("Space");
    await eventually(async () => await page.locator(".ticked").count() === 3);
    await keyboard.press("e");
    await keyboard.type("Really: ");
    // A change to another part of the task shows at once, and neither costs the draft nor stands in its way.
    await home.tool("task_thread", { id: "ba-014", note: "A note from a session" });
    await see(".prose", "A note from a session");
    await keyboard.press("Enter");
    await see("h1", "Really: ");
    await enter("Mark done");
    await see(".buttons", "Reopen");
    await enter("Reopen");
    await see(".buttons", "Mark done");
    assert.match(
      home.read((await task("ba-014")).path),
      /Really: [^]*status: open[^]*\[x\] Refund[^]*A note from a session/,
    );
  });

  await t.step(
    "served: a correction that meets another keeps both texts, and lessons are pinned, edited and retired",
    async () => {
      await page.goto(`${server.url}file/${PAGE}`);
      await keyboard.press("e");
      await page.fill("[name=text]", "- My own text.");
      home.write(PAGE, home.read(PAGE).replace("five seconds", "nine seconds"));
      await see(".prose", "nine seconds");
      await keyboard.press("Control+Enter");
      await see(".error", "nothing was saved");
      assert.equal(await text(".draft"), "- My own text.");
      await page.fill("[name=text]", `${await page.inputValue("[name=text]")}\n- My own text.`);
      await keyboard.press("Control+Enter");
      await see(".prose", "My own text");
      assert.match(home.read(PAGE), /nine seconds.*\n- My own text/);

      const lessons = async () =>
        (await home.tool("lesson_list")).lessons.map(({ text, pinned }) => `${text} ${!!pinned}`).sort();
      await page.goto(`${server.url}lessons`);
      await enter("Write amounts in cents, never as floats");
      await see("h1", /^Lesson$/);
      await enter("Pin");
      await see(".buttons", "Unpin");
      await keyboard.press("e");
      await page.fill("[name=text]", "Write amounts in pence");
      await keyboard.press("Control+Enter");
      await see(".prose", "pence");
      assert.deepEqual(await lessons(), ["Never push to main without asking true", "Write amounts in pence true"]);
      await enter("Retire");
      await keyboard.press("Tab");
      await keyboard.insertText("We use decimals");
      await keyboard.press("Enter");
      await see(".note", "We use decimals");
      assert.equal((await lessons()).length, 1);
    },
  );

  await t.step("it loaded nothing from elsewhere, and says when the server has stopped", async () => {
    const elsewhere = view.requests.filter((url) =>
      !url.startsWith(server.url) && !/^file:.*\/dashboard\.html/.test(url)
    );
    assert.deepEqual([elsewhere, view.errors.filter((error) => !/status of 40[09]/.test(error))], [[], []]);
    await server[Symbol.asyncDispose]();
    await see("#outdated", "has stopped");
  });
});
