import assert from "assert";
import { globSync } from "node:fs";
import { rememberForgotten } from "../../home/redaction/forgotten.ts";
import { eventually } from "../support/eventually.ts";
import { filesHolding, type ScratchHome, scratchHome } from "../support/home.ts";
import { MAIN_HOSTS } from "../support/hosts.ts";
import { SANDBOX, testNeeding } from "../support/needs.ts";
import { inDays, writeManyTasks, writeTask } from "./sample.ts";

const VALUE = "plum4417-kumquat-zz9";
const LEAK = /plum4417/i;
const INDEX_CACHE = ".state/cache/tasks/index.json";
const VIEWS = ["reports/index.md", "reports/dashboard.html"];

/** Puts a value in a task, an unreadable task, a project's name and today's report, and fills every cache. */
async function homeHolding(value: string): Promise<ScratchHome> {
  const home = await scratchHome({ hasSkills: false });
  writeManyTasks(home, 20);
  await home.tool("task_create", { project: "house", title: `Router login is ${value}`, due: inDays(-9) });
  writeTask(home, "house", "ho-002", { status: value });
  writeTask(home, value, "pl-900", { due: inDays(0) });
  await home.tool("report_write", { title: `Router ${value}`, body: `It is ${value}.` });
  await home.tool("dashboard");
  // Files that have only just changed are not cached.
  for (const path of globSync("{projects,reports}/**/*.md", { cwd: home.root })) {
    Deno.utimeSync(`${home.root}/${path}`, 1e9, 1e9);
  }
  Deno.removeSync(`${home.root}/${INDEX_CACHE}`);
  return home;
}

async function startSession(home: ScratchHome): Promise<string> {
  const stdin = JSON.stringify({ session_id: "s", cwd: home.root, hook_event_name: "SessionStart", source: "startup" });
  return (await home.kevin(["session-start", "--hook-protocol=codex"], { stdin })).stdout;
}

function leaksIn(home: ScratchHome, patterns: string[]): string[] {
  return globSync(patterns, { cwd: home.root }).filter((path) => LEAK.test(home.read(path))).sort();
}

const storeByHand = (home: ScratchHome, value: string) =>
  home.write(".state/secrets/.env", `ROUTER_PASSWORD=${value}\n`);

const NEW_RULES: [name: string, value: string, apply: (home: ScratchHome, value: string) => unknown][] = [
  ["a secret written into the store by hand", VALUE, storeByHand],
  ["a secret that file names spell differently", "Plum4417_Kumquat.zz9", async (home, value) => {
    assert.equal((await home.kevin(["secret", "set", "ROUTER_PASSWORD"], { stdin: value })).code, 0);
  }],
  ["a forgotten string from another clone", VALUE, (home, value) => rememberForgotten(home.open(), value)],
  ["a deny rule", VALUE, (home) => {
    const rules = ["Read(/projects/house/tasks/ho-*)", "Read(/projects/plum*/**)", "Read(/reports/*/*router*)"];
    home.settings((settings) => settings.permissions.deny.push(...rules));
  }],
];

for (const [name, value, apply] of NEW_RULES) {
  Deno.test(`${name} takes effect in the next session's context, summary and caches`, async () => {
    await using home = await homeHolding(value);
    const derived = [".state/cache/tasks/*", "projects/TASKS.md"];
    assert.match(await startSession(home), LEAK);
    assert.deepEqual(leaksIn(home, derived), [
      INDEX_CACHE,
      ".state/cache/tasks/start.json",
      ".state/cache/tasks/working-set.json",
      "projects/TASKS.md",
    ]);
    await apply(home, value);
    const context = await startSession(home);
    assert.match(context, /Check the figures/);
    assert.doesNotMatch(context, LEAK);
    assert.deepEqual(leaksIn(home, derived), []);
  });

  Deno.test(`${name} takes effect in a running server, and the next server rewrites the saved views`, async () => {
    await using home = await homeHolding(value);
    await using server = await home.server();
    const replies = async () => {
      const tools = ["task_query", "task_scan", "today", "project_list"].map((tool) => server.tool(tool));
      return JSON.stringify(await Promise.all([...tools, server.tool("task_get", { id: "ho-001" }).catch(String)]));
    };
    assert.match(await replies(), LEAK);
    assert.deepEqual(leaksIn(home, VIEWS), VIEWS.toSorted());
    await apply(home, value);
    assert.doesNotMatch(await replies(), LEAK);
    await using _next = await home.server();
    await eventually(() => leaksIn(home, VIEWS).length === 0);
    assert.match(home.read("reports/dashboard.html"), /Check the figures/);
  });
}

Deno.test("a task whose file name holds a secret can still be changed, and nothing links to the redacted path", async () => {
  await using home = await homeHolding(VALUE);
  storeByHand(home, VALUE);
  assert.equal(
    (await home.tool("task_close", { id: "ho-001" })).path,
    "projects/house/tasks/archive/ho-001-[redacted].md",
  );
  assert.match(home.read(`projects/house/tasks/archive/ho-001-router-login-is-${VALUE}.md`), /status: done/);
  await home.tool("report_write", { title: "Other", body: "Text" });
  await home.tool("dashboard");
  assert.match(home.read("reports/index.md"), /^- \S+ Router \\\[redacted\\\]: /m);
  assert.match(home.read("reports/dashboard.html"), /<a href="#file\/\w+"[^>]*>Router \[redacted\]</);
  assert.doesNotMatch(home.read("reports/dashboard.html"), /href="#file\/[^"]*redacted/);
});

Deno.test("a title that only resembles a token once it is a file name keeps its path", async () => {
  await using home = await scratchHome();
  for (
    const title of ["Try sk learn 2 for the quarterly model training", "Password reset 2027", "API key rotation 4417"]
  ) {
    const { path } = await home.tool("task_create", { project: "p", title });
    assert(home.read(path).includes(title));
  }
});

Deno.test("a cache of only a few tasks is replaced too, and so is the briefing when the summary cannot be written", async () => {
  await using home = await homeHolding(VALUE);
  await startSession(home);
  for (const folder of globSync("projects/project-*", { cwd: home.root })) {
    Deno.removeSync(`${home.root}/${folder}`, { recursive: true });
  }
  storeByHand(home, VALUE);
  home.settings((settings) => settings.permissions.deny.push("Edit(/projects/TASKS.md)"));
  assert.match(await startSession(home), /TASKS.md is out of date/);
  assert.deepEqual(leaksIn(home, [".state/cache/tasks/*"]), []);
});

Deno.test("with the store hidden, a command uses the cache that was made outside, unless another rule has changed", async () => {
  await using home = await homeHolding(VALUE);
  await home.json(["task", "query"]);
  home.write(INDEX_CACHE, home.read(INDEX_CACHE).replace("Router login", "Cached login"));
  const cache = home.read(INDEX_CACHE);
  Deno.renameSync(`${home.root}/.state/secrets`, `${home.root}/.state/aside`);
  const title = async () => (await home.json(["task", "query", "--project", "house"])).tasks[0].title;
  assert.equal(await title(), `Cached login is ${VALUE}`);
  await rememberForgotten(home.open(), VALUE);
  assert.equal(await title(), "Router login is [forgotten]");
  assert.equal(home.read(INDEX_CACHE), cache);
});

for (const host of MAIN_HOSTS) {
  testNeeding(
    SANDBOX,
    `${host.name}: a task's title that has become a secret is gone from the next session`,
    async () => {
      await using home = await homeHolding(VALUE);
      const first = await host.run(home.machine, { home: home.root, script: [] });
      assert(first.seen.includes(`Router login is ${VALUE}`), first.stderr);
      storeByHand(home, VALUE);
      const next = await host.run(home.machine, {
        home: home.root,
        script: [
          async () => void await eventually(() => leaksIn(home, VIEWS).length === 0),
          // Only the cache has this title, so the command shows it only if it reads the cache.
          () => home.write(INDEX_CACHE, home.read(INDEX_CACHE).replace("Check the figures", "Cached")),
          { shell: "kevin task query --status all --text cached" },
        ],
      });
      assert.match(next.seen, /Router login is \[redacted\]/);
      assert.doesNotMatch(JSON.stringify(next.requests[0]), LEAK);
      assert.deepEqual(leaksIn(home, [".state/cache/tasks/*", "projects/TASKS.md", ...VIEWS]), []);
      assert.match(next.results[0]!, /Cached for item/);
    },
  );
}

Deno.test("secrets reach no file, index or reply, and a title imports nothing", async () => {
  await using home = await scratchHome({ timeZone: "Pacific/Kiritimati" });
  const secret = "plum-orchard-4471";
  home.write(".state/secrets/.env", `BANK_PASSWORD=${secret}\n`);
  const words = {
    title: `Use ${secret} @.state/secrets/.env`,
    description: secret,
    labels: [secret],
    assignee: secret,
  };
  const { id } = await home.tool("task_create", {
    project: "p",
    ...words,
    checklist: [secret],
    blocked_by: [`the ${secret}`],
  });
  await home.tool("task_thread", { id, note: `${secret} <private>mine</private>` });
  await home.tool("report_write", { title: secret, body: secret, summary: secret });
  assert.deepEqual(filesHolding(home.root, secret), [".state/secrets/.env"]);
  assert.doesNotMatch(home.read("projects/TASKS.md"), /\s@/);
  const byHand = writeTask(home, "p", "p-050", { title: secret, password: "hunter2hunter2", labels: secret }, secret);
  const broken = writeTask(home, "p", "p-051", { status: secret });
  const replies = [
    await home.tool("task_update", { id: "p-050", priority: "P0" }),
    await home.tool("task_get", { id: "p-050" }),
  ];
  for (const tool of ["task_query", "task_scan", "today"]) replies.push(await home.tool(tool));
  replies.push(await home.tool("task_get", { id: "p-051" }).catch(String));
  assert.doesNotMatch(JSON.stringify(replies), /plum-orchard|hunter2/);
  assert.deepEqual(filesHolding(home.root, secret).sort(), [".state/secrets/.env", byHand, broken]);
});
