/** Creating, updating and querying tasks, in a running server and as commands, with 2,000 tasks and with 20,000. @module */
import { writeManyTasks } from "../tests/tasks/sample.ts";
import { KEVIN, scratchHome } from "../tests/support/home.ts";
import { type Bench, compare, median, timed, timeOnce } from "./measure.ts";

async function measure(bench: Bench, count: number, runs: number): Promise<void> {
  await using home = await scratchHome();
  writeManyTasks(home, count);
  const scale = count / 2000;
  const task = (...args: string[]): { argv: string[]; cwd: string } => ({
    argv: [KEVIN, "task", ...args],
    cwd: home.root,
  });
  bench.report(`${count} tasks: first query, with no index`, await timeOnce(home.machine, task("query")), "ms");

  const commands = await compare(home.machine, {
    "create": task("create", "--project", "project-a", "--title", "A new task", "--due", "friday", "--force"),
    "update": task("thread", "pb-001", "A note"),
    "query": task("query"),
    "text query": task("query", "--text", "batch42"),
  }, runs);
  for (const [name, ms] of Object.entries(commands)) {
    if (name !== "empty") bench.report(`${count} tasks: ${name} as a command`, ms, "ms", { atMost: 150 * scale });
  }
  const stdin = JSON.stringify({ hook_event_name: "SessionStart", source: "startup", session_id: "b", cwd: home.root });
  const start = { argv: [KEVIN, "session-start", "--hook-protocol=claude"], cwd: home.root, stdin };
  const starts = await compare(home.machine, { start }, runs);
  bench.report(`${count} tasks: session start, nothing changed`, starts.start / starts.empty, "x empty");

  await using server = await home.server();
  const calls: Record<string, (run: number) => Promise<unknown>> = {
    "create": (run) => server.tool("task_create", { project: "project-a", title: `New ${run}`, due: "friday" }),
    "update": (run) => server.tool("task_update", { id: "pb-001", priority: `P${run % 4}` }),
    "query": () => server.tool("task_query"),
    "text query": () => server.tool("task_query", { text: "batch42" }),
  };
  for (const [name, call] of Object.entries(calls)) {
    const times = [];
    for (let run = 0; run < runs * 3; run++) times.push(await timed(() => call(run)));
    bench.report(`${count} tasks: ${name} in the server`, median(times), "ms", { atMost: 20 * scale });
  }
}

export default async function (bench: Bench): Promise<void> {
  await measure(bench, 2000, 11);
  await measure(bench, 20_000, 3);
}
