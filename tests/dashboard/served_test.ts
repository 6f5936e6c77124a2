import assert from "assert";
import { request } from "node:http";
import { fileVersion } from "../../home/file_version.ts";
import { repository } from "../setup/links/sample.ts";
import { eventually } from "../support/eventually.ts";
import { filesHolding, scratchHome } from "../support/home.ts";
import { writeTask } from "../tasks/sample.ts";
import { makeBusy, writeTurns } from "./busy_home.ts";
import { serve } from "./served.ts";

const PAGE = "knowledge/concepts/webhook-retries.md";
const TASK = "projects/billing-api/tasks/ba-014-task.md";
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&amp;": "&" };
const unescaped = (html) => html.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);
const textOf = (html) =>
  unescaped(html.slice(html.indexOf("<main>") + 1).replace(/<[^>]+>/g, " ")).replace(/\s+/g, " ");
const titlesIn = (html) => [...html.matchAll(/class="title"[^>]*>([^<]*)/g)].map(([, title]) => unescaped(title));

/** The status of a request with these headers. `fetch` would not send another `Host`. */
function statusOf(url, headers = {}, method = "GET") {
  return new Promise((resolve, reject) =>
    request(url, { headers, method, agent: false }, (reply) => resolve(reply.resume().statusCode)).on("error", reject)
      .end()
  );
}

Deno.test("the served dashboard", async (t) => {
  await using home = await scratchHome({ name: "my home, #1" });
  await makeBusy(home);
  const code = await repository(home, "billing-api");
  await home.json(["link", code, "--yes"]);
  for (const name of ["xdg-open", "open"]) {
    home.write(`../bin/${name}`, '#!/bin/sh\necho "$1" > "$HOME/opened"\n');
    Deno.chmodSync(`${home.root}/../bin/${name}`, 0o755);
  }
  await using server = await serve(home, ["--open"], { PATH: `${home.root}/../bin:${home.machine.env.PATH}` });
  const { url, get, post } = server;
  const { origin, port, pathname, hostname } = new URL(url);
  const search = async (query) => titlesIn(await get(`results?q=${encodeURIComponent(query)}`));

  await t.step("the address in the browser's arguments has no key, and leads to it only once", async () => {
    const opened = (await eventually(() => Deno.readTextFile(`${home.root}/../opened`).catch(() => ""))).trim();
    assert(!opened.includes(pathname));
    assert.equal(await statusOf(opened, { host: `example.test:${port}` }), 403);
    const first = await fetch(opened);
    assert.deepEqual([first.status, first.url], [200, url]);
    await first.body.cancel();
    assert.deepEqual([await statusOf(opened), await statusOf(`${opened}tasks`)], [403, 403]);
  });

  await t.step("it answers only its own pages, with the key, on loopback", async () => {
    assert.equal(hostname, "127.0.0.1");
    await assert.rejects(fetch(`http://127.0.0.2:${port}${pathname}`));
    assert.deepEqual([await statusOf(url), await statusOf(url, { host: `localhost:${port}` })], [200, 200]);
    const refused = [
      statusOf(`${origin}/`),
      statusOf(`${origin}/${"0".repeat(48)}/`),
      statusOf(`${origin}/tasks`),
      statusOf(url, { host: `example.test:${port}` }),
      statusOf(url, { origin: "http://127.0.0.1:1" }),
      statusOf(`${url}commands`, {}, "POST"),
      statusOf(`${url}commands`, { origin: "null" }, "POST"),
      statusOf(`${url}live`, { connection: "upgrade", upgrade: "websocket" }),
    ];
    assert.deepEqual(await Promise.all(refused), refused.map(() => 403));
    const { headers, body } = await fetch(url);
    await body.cancel();
    assert.match(
      headers.get("content-security-policy"),
      /^default-src 'none'.*script-src 'sha256-[^ ]+';.*frame-ancestors 'none'/,
    );
    assert.deepEqual([headers.get("cache-control"), headers.get("set-cookie")], ["no-store", null]);
    const taken = await home.kevin(["dashboard", "--serve", "--port", port]);
    assert.deepEqual([taken.code, taken.stderr], [
      1,
      `kevin: Port ${port} is in use. Give another with --port, or leave that out.\n`,
    ]);
    await assert.rejects(home.tool("dashboard", { serve: true }), /serve/);
  });

  await t.step("it shows what the hook tells a session, and leaves the banner its news", async () => {
    const withoutTime = (text) => text.replace(/^Today is .*/m, "");
    const places = [["claude", "", home.root], ["codex", "", home.root], ["codex", "billing-api", code]];
    const shown = [];
    for (const [host, project] of places) {
      shown.push(unescaped(/id="context"[^>]*>([^<]*)/.exec(await get(`briefing?host=${host}&project=${project}`))[1]));
    }
    const banners = [];
    for (const [at, [host, , cwd]] of places.entries()) {
      const stdin = JSON.stringify({ session_id: "s", cwd, hook_event_name: "SessionStart", source: "startup" });
      const reply = JSON.parse((await home.kevin(["session-start", `--hook-protocol=${host}`], { stdin, cwd })).stdout);
      assert.equal(withoutTime(shown[at]), withoutTime(reply.hookSpecificOutput.additionalContext));
      banners.push(reply.systemMessage);
    }
    assert.match(shown[2], /amounts in cents/);
    assert.match(banners[0], /2 new or changed lessons/);
    assert.match(textOf(await get("briefing")), /loads as well SOUL.md .*AGENTS.md .*knowledge\/index.md/);
  });

  await t.step("a page has its links, its sources to the turn and its changes", async () => {
    const html = await get(`file/${PAGE}`);
    assert.match(textOf(html), /retries a failed delivery for three days. Turn 3 “Support confirmed/);
    assert.match(textOf(html), /Linked from .*Stop double charges.*Talk outline/);
    assert.match(
      html,
      /<ins>The provider retries a failed delivery for three days.*<del>The provider retries a failed delivery for 24 hours/,
    );
    const [, session] = /href="[^"]*\/(session\/[^"#]+)#turn-2"/.exec(html);
    assert.match(await get(session), /id="turn-2"[^]*?Support confirmed/);
    const timeline = titlesIn(await get("sessions?project=billing-api&host=codex"));
    assert(timeline.includes("A customer was charged twice. Find out why."));
    assert.deepEqual(timeline.filter((title) => /talk|How long/.test(title)), []);
  });

  await t.step("links reach odd names and headings, footnotes stay, and no field starts out changed", async () => {
    const names = ["C# notes", "why? 50% & a+b"];
    for (const name of names) home.write(`knowledge/concepts/${name}.md`, "Text\n");
    const lines = [
      "---\nsummary: |\n  one\n  two\n---",
      ...names.map((name) => `[[${name}]] [it](${encodeURIComponent(name)}.md)`),
      "[up](#über-uns) [[#Über uns]] [[webhook-retries#Limits]] [![badge](https://a.test/b.svg)](https://a.test/)",
      "## Über uns\n\nSaid so.[^1]\n\n[^1]: Smith (2020)",
    ];
    home.write("knowledge/concepts/odd.md", lines.join("\n").replaceAll("\n", "\r\n"));
    const html = await get("file/knowledge/concepts/odd.md");
    const prose = /class="prose"[^]*?<\/article>/.exec(html)[0];
    const heading = `odd.md#${decodeURIComponent(/<h2 id="([^"]+)">Über/.exec(prose)[1])}`;
    assert.deepEqual(
      [...prose.matchAll(/href="([^"]+)"/g)].map(([, href]) => decodeURIComponent(href).split("concepts/").at(-1)),
      [
        ...names.flatMap((name) => [`${name}.md`, `${name}.md`]),
        heading,
        heading,
        "webhook-retries.md#heading-limits",
        "https://a.test/",
      ],
    );
    assert.match(prose, /Smith \(2020\)/);
    assert.match(html, /name="summary"[^>]* value="one two"/);
    home.write("knowledge/concepts/C.md", "Text\n");
    home.write("knowledge/concepts/sharp.md", "[[C# notes|the notes]]\n");
    assert.match(textOf(await get("file/knowledge/concepts/C%23%20notes.md")), /Linked from .*sharp/i);
    assert.doesNotMatch(textOf(await get("file/knowledge/concepts/C.md")), /Linked from/);
    assert.match(textOf(await get(`file/${PAGE}`)), /Linked from .*odd/i);
  });

  await t.step("search finds the start of a word, any text, an id as typed, and no other kana", async () => {
    writeTask(home, "bus", "bd-001", { title: "バスの時刻" });
    writeTask(home, "bus", "bd-002", { title: "パスを更新" });
    await eventually(async () => (await search("replayed")).length > 0);
    const charges = "Stop double charges when a webhook is retried";
    assert.deepEqual([await search("replayed"), await search("don't deploy")], [[charges], [charges]]);
    assert.deepEqual([await search("BD-1"), await search("バス")], [["バスの時刻"], ["バスの時刻"]]);
    assert.deepEqual(await search("insu"), ["Renew the home insurance"]);
    assert.match(await get("results?q=postgres"), /session\/codex-[\w-]+#turn-3/);
    assert.match(textOf(await get("results?q=pinch")), /Growing basil.*outside text/);
  });

  await t.step("commands have their own checks, and none overwrites a change made meanwhile", async () => {
    assert.match((await post("task add", { words: "x", due: "someday soon" })).message, /someday/);
    assert.match((await post("task update", { id: "ba-014", priority: "P9" })).message, /^priority/);
    assert.match((await post("forget", { target: "webhook" })).message, /cannot run "forget"/);
    assert.match((await post("pages edit", { path: "USER.md", text: "x" })).message, /No page is named/);
    assert.match((await post("pages edit", { path: PAGE, text: "See [[nothing]]" })).message, /no page answers/);
    assert.equal((await post("task thread", { id: "ba-014", note: "x".repeat(2 ** 20) })).status, 413);
    const [lesson] = await home.json(["lessons", "list", "--pinned"]);
    const edits = [
      [PAGE, "pages edit", { path: PAGE, old: "five seconds", new: "ten seconds" }],
      [lesson.path, "lessons merge", { ids: [lesson.short_id], text: "Never push without asking" }],
      [TASK, "task update", { id: "ba-014", description: "Mine" }],
      [TASK, "task tick", { id: "ba-014", item: "2" }],
    ];
    for (const [path, command, input] of edits) {
      const [seen, changed] = [fileVersion(home.read(path)), `${home.read(path)}\nAdded in an editor.\n`];
      home.write(path, changed);
      assert.deepEqual([(await post(command, input, seen)).status, home.read(path)], [409, changed], command);
      assert.equal((await post(command, input, fileVersion(changed))).status, 200, command);
    }
    assert.match(
      home.read(PAGE),
      /ten seconds[^]*Added in an editor[^]*## Replaced[^]*~~Our handler must answer within five/,
    );
    assert.deepEqual((await home.json(["lessons", "list", "--pinned"])).map(({ text }) => text), [
      "Never push without asking",
    ]);
  });

  await t.step("health has the doctor's findings", async () => {
    home.write("reports/broken.md", "---\ntitle: [\n---\n");
    home.write("USER.md", "- Time zone: Mars/Olympus\n");
    Deno.chmodSync(`${home.root}/.state/secrets`, 0o755);
    assert.equal((await post("doctor", {})).status, 200);
    const shown = textOf(await get("health"));
    const { checks } = JSON.parse((await home.kevin(["doctor", "--json"])).stdout);
    const named = checks.filter(({ status }) => status !== "pass").map(({ status, area, name }) =>
      `${status === "fail" ? "Failure" : "Warning"}: ${area === "Home" ? "" : `${area}, `}${name}.`
    );
    assert(["Failure: file modes.", "Warning: time zone.", "Warning: documents."].every((one) => named.includes(one)));
    assert.deepEqual(shown.match(/(?:Failure|Warning): .*?\.(?= )/g).sort(), named.sort());
    assert.match(shown, /session-capture.*Denied cat Read\(\*\*\/.env\)/);
  });

  await t.step("it serves no secret, nothing outside the documents, and nothing that a new rule denies", async () => {
    home.write("knowledge/diary/day.md", "# Diary\n\nSaw [[webhook-retries]] and a heron.\n");
    home.write(
      "knowledge/concepts/router-plum4417-kumquat.md",
      "# Router plum4417-kumquat\n\nIn the hall.\n<private>heron</private>\n",
    );
    writeTurns(home, "codex", "2020-01-01T10:00:00+00:00", ["The router takes plum4417-kumquat", "Noted."]);
    Deno.symlinkSync("../../.state/secrets/.env", `${home.root}/knowledge/concepts/linked.md`);
    const everything = async () => {
      const addresses = [
        "",
        "pages",
        "sessions",
        "briefing?host=codex",
        `file/${PAGE}`,
        "results?q=router",
        "results?q=diary",
      ];
      const pages = await Promise.all(addresses.map(get));
      const [, router] = /href="\/\w+\/([^"]+)"[^>]*>Router/.exec(pages[1]);
      return [...pages, await get(router), await get("file/knowledge/diary/day.md")].map((html) =>
        html.split("<body").at(-1)
      ).join();
    };
    assert.match(await everything(), /plum4417[^]*heron/);
    home.write(".state/secrets/.env", "ROUTER_PASSWORD=plum4417-kumquat\n");
    home.settings(({ permissions }) => permissions.deny.push("Read(/knowledge/diary/**)"));
    const shown = await everything();
    assert.match(shown, /In the hall/);
    assert.doesNotMatch(shown, /plum4417|heron|>Diary</);
    for (
      const path of [
        ".state/secrets/.env",
        "knowledge/concepts/linked.md",
        ".claude/settings.json",
        "..%2Fopened",
        "%00",
      ]
    ) {
      assert.equal(await statusOf(`${url}file/${path}`), 404, path);
    }
    const refused = await post("pages edit", { path: "router-plum4417-kumquat", text: "New" });
    assert.match(refused.message, /redacted, and a new text would lose it/);
    home.write(".claude/settings.json", "{");
    const failed = await fetch(`${url}file/${PAGE}`);
    assert.deepEqual([failed.status, failed.headers.get("refresh")], [500, `1; url=${failed.url}`]);
    assert.match(await failed.text(), /^<p>[^<]*settings\.json[^<]*<\/p>$/);
  });

  await t.step("Ctrl-C stops it, and its key is in no file", async () => {
    server.process.kill("SIGINT");
    assert.equal((await server.process.status).code, 0);
    await assert.rejects(fetch(url));
    assert.deepEqual(filesHolding(home.machine.userHome, pathname.slice(1, -1)), []);
  });
});
