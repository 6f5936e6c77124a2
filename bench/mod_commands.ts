/** Run by `status_line.ts` with no network: prints each mod command's median milliseconds in the real host, as JSON. @module */
import { adapter } from "../tests/support/claude/adapter.ts";
import { prepareLaunch } from "../tests/support/driver.ts";
import { scratchHome } from "../tests/support/home.ts";
import { start } from "../tests/support/process.ts";
import { median, timed } from "./measure.ts";

const RUNS = 9;
const TASKS = 100;

if (import.meta.main) {
  await using home = await scratchHome();
  const ids: string[] = [];
  for (let n = 0; n < TASKS; n++) {
    ids.push((await home.tool("task_create", { project: "garden", title: `Water bed ${n}`, due: "today" })).id);
  }
  await using launch = await prepareLaunch(adapter, home.machine, { home: home.root });
  await using host = start([...launch.command, ...adapter.attendedArgs({})], launch.cwd, launch.env);
  const messages = host.messages();

  /** From the typed line to the host's result. */
  const answer = (line: string, expected: RegExp): Promise<number> =>
    timed(async () => {
      await host.send({ type: "user", message: { role: "user", content: line } });
      let message;
      do message = (await messages.next()).value; while (message.type !== "result");
      if (!expected.test(message.result)) throw new Error(`${line} answered: ${message.result}`);
    });

  const times: Record<string, number[]> = {};
  for (let run = -2; run < RUNS; run++) {
    const commands: [name: string, text: string, expected: RegExp][] = [
      ["capture", `The basil in bed ${run} wants sun`, /Saved/],
      ["lesson", `Never water bed ${run} at noon`, /Saved/],
      ["done", ids.pop()!, /done/],
      ["today", "", /Water bed/],
      ["recall", "where is the basil?", /basil/],
      ["manuals", "", /No manual/],
      ["queue", "", /empty/],
    ];
    for (const [name, text, expected] of commands) {
      const time = await answer(`/${name} ${text}`, expected);
      if (run >= 0) (times[name] ??= []).push(time);
    }
  }
  console.log(JSON.stringify(Object.entries(times).map(([name, all]) => [name, median(all)])));
}
