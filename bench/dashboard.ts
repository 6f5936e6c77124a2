/** The dashboard's first view and its keystrokes in Chromium, in a small home and in one of ten years. @module */
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { launchBrowser } from "../tests/dashboard/browser.ts";
import { writeTurns } from "../tests/dashboard/busy_home.ts";
import { serve, type ServedDashboard } from "../tests/dashboard/served.ts";
import { eventually } from "../tests/support/eventually.ts";
import { type ScratchHome, scratchHome } from "../tests/support/home.ts";
import { inDays, writeManyTasks, writeTask } from "../tests/tasks/sample.ts";
import { type Bench, median, timed } from "./measure.ts";

const SIZES = { small: { tasks: 200, sessions: 100 }, large: { tasks: 20_000, sessions: 10_000 } };
const ROUNDS = 5;
const BETWEEN_CHANGES_MS = 3000;
/** Nearly every task has the first words, a hundredth of them has the last, and every session has some of the others. */
const QUERIES = ["check figures batch42", "why is the queue slow"];
const SUBJECTS = "queue invoice garden talk cache deploy webhook budget flight parser backup".split(" ");
const STATES = "slow broken late ready missing empty stale".split(" ");

/** Milliseconds from the start of the navigation until the first view is painted. */
const FIRST_VIEW =
  `new Promise((resolve) => new PerformanceObserver((list) => resolve(list.getEntries().at(-1).startTime))
  .observe({ type: "largest-contentful-paint", buffered: true }))`;

/** Types one more letter, and gives the milliseconds until its results are laid out. */
const KEYSTROKE = `(text) => new Promise((resolve) => {
  const [search, results, started] = [document.getElementById("search"), document.getElementById("results"), performance.now()];
  new MutationObserver((_, observer) => {
    observer.disconnect();
    results.offsetHeight;
    resolve(performance.now() - started);
  }).observe(results, { childList: true });
  search.value = text;
  search.dispatchEvent(new Event("input", { bubbles: true }));
})`;

/** Settles once the page has this text. */
const APPEARS = `(text) => new Promise((resolve) => {
  const check = () => document.body.textContent.includes(text) ? resolve() : setTimeout(check, 10);
  check();
})`;

interface Subject {
  home: ScratchHome;
  server: ServedDashboard;
  saved: string;
}

function fill(home: ScratchHome, { tasks, sessions }: typeof SIZES.small): void {
  writeManyTasks(home, tasks);
  for (let n = 0; n < sessions; n++) {
    const started = new Date(Date.now() - (n + 1) * 8 * 3_600_000).toISOString().replace(/\.\d+Z/, "+00:00");
    const turns = [0, 1, 2].flatMap((turn) => {
      const [subject, state] = [SUBJECTS[(n + turn * 3) % SUBJECTS.length], STATES[(n + turn) % STATES.length]];
      return [
        `Why is the ${subject} ${state}?`,
        `The ${subject} was ${state} because of change ${n}. I have put it right.`,
      ];
    });
    writeTurns(home, n % 3 ? "claude" : "codex", started, turns, `project-${"abcde"[n % 5]}`);
  }
}

/** Loads a page and types the queries into it. */
async function visit(page: Page, url: string): Promise<{ firstView: number; keys: number[] }> {
  await page.goto("about:blank");
  await page.goto(url);
  const firstView = await page.evaluate<number>(FIRST_VIEW);
  // This is about how long it takes to reach for the keyboard.
  await page.waitForTimeout(500);
  const keys: number[] = [];
  for (const query of QUERIES) {
    for (let length = 1; length <= query.length; length++) {
      if (query[length - 1] === " ") continue;
      keys.push(await page.evaluate<number>(`(${KEYSTROKE})(${JSON.stringify(query.slice(0, length))})`));
    }
  }
  return { firstView, keys };
}

async function compareSizes(bench: Bench, page: Page, name: string, urls: string[]): Promise<void> {
  const visits = urls.map((): Awaited<ReturnType<typeof visit>>[] => []);
  for (let round = -1; round < ROUNDS; round++) {
    for (const [at, url] of urls.entries()) visits[at]![Math.max(0, round)] = await visit(page, url);
  }
  const views = visits.map((all) => median(all.map(({ firstView }) => firstView)));
  const [small, large] = visits.map((all) => all[0]!.keys.map((_, key) => median(all.map(({ keys }) => keys[key]!))));
  const rows = {
    "first view": views,
    "median keystroke": [small!, large!].map(median),
    "slowest keystroke": [small!, large!].map((keys) => Math.max(...keys)),
  };
  for (const [what, [inSmall, inLarge]] of Object.entries(rows)) {
    bench.report(
      `${name}: ${what}, ${inLarge!.toFixed(0)} ms against ${inSmall!.toFixed(0)} ms`,
      inLarge! / inSmall!,
      "x small",
      { atMost: 2 },
    );
  }
}

export default async function (bench: Bench): Promise<void> {
  await using cleanup = new AsyncDisposableStack();
  const subjects: Subject[] = [];
  for (const [name, size] of Object.entries(SIZES)) {
    const home = cleanup.use(await scratchHome());
    fill(home, size);
    // A home in use has its indexes.
    await home.json(["recall", "queue"]);
    await home.json(["dashboard"]);
    let [saved, server] = ["", undefined as ServedDashboard | undefined];
    bench.report(
      `${name} home: saving the page`,
      await timed(async () => saved = (await home.json(["dashboard"])).path),
      "ms",
    );
    bench.report(`${name} home: the saved page`, Deno.statSync(saved).size / 2 ** 20, "MB");
    bench.report(
      `${name} home: starting the server`,
      await timed(async () => server = cleanup.use(await serve(home))),
      "ms",
    );
    await eventually(async () => !/Checking…|being built/.test(await server!.get("health?q=queue")));
    subjects.push({ home, server: server!, saved: pathToFileURL(saved).href });
  }
  const { page } = cleanup.use(await launchBrowser(subjects[0]!.home));
  await compareSizes(bench, page, "served", subjects.map(({ server }) => server.url));
  await compareSizes(bench, page, "saved", subjects.map(({ saved }) => saved));

  const { home, server } = subjects.at(-1)!;
  await page.goto(server.url);
  const changes = {
    "an edited task": (title: string) =>
      writeTask(home, "project-a", "new-001", { title, priority: "P0", due: "2001-01-01" }),
    "a new turn": (title: string) => writeTurns(home, "codex", `${inDays(0)}T23:59:00+00:00`, [title]),
  };
  for (const [name, change] of Object.entries(changes)) {
    const delays: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const title = `This is ${name}, number ${round}`;
      await page.waitForTimeout(BETWEEN_CHANGES_MS);
      change(title);
      delays.push(await timed(() => page.evaluate(`(${APPEARS})("${title}")`)));
    }
    bench.report(`large home: ${name} shows after`, median(delays), "ms", { atMost: 1000 });
  }
}
