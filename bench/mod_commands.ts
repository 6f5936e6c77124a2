/** Times the mod's commands in the real Claude Code, for `status_line.ts`. @module */
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { adapter } from "../tests/support/claude/adapter.ts";
import type { ScratchHome } from "../tests/support/home.ts";
import { serveModel } from "../tests/support/model.ts";
import { offlineCommand } from "../tests/support/namespace.ts";
import { hostProgram, npmPackage, PINNED } from "../tests/support/packages.ts";
import { type Bench, median, timed } from "./measure.ts";

const RUNS = 9;
const TASKS = 100;

/** A headless session with no network, which takes one line after another. */
async function openSession({ machine, root }: ScratchHome, modelUrl: string): Promise<Deno.ChildProcess> {
  await npmPackage("@anthropic-ai/claude-code", PINNED["@anthropic-ai/claude-code"]);
  const env = { ...machine.env, ...await adapter.connect(machine.env, modelUrl, {}) };
  await adapter.trust(env, root);
  const argv = [hostProgram("claude"), ...adapter.attendedArgs({})];
  return offlineCommand(argv, { cwd: root, env, clearEnv: true, stdin: "piped", stdout: "piped" }).spawn();
}

/** Reports each command's median time from the typed line to the host's result. */
export async function timeModCommands(bench: Bench, home: ScratchHome): Promise<void> {
  const ids: string[] = [];
  for (let n = 0; n < TASKS; n++) {
    ids.push((await home.tool("task_create", { project: "garden", title: `Water bed ${n}`, due: "today" })).id);
  }
  await using model = serveModel(adapter.dialect, [], home.root);
  await using host = await openSession(home, model.url);
  const input = host.stdin.getWriter();
  const output = createInterface({ input: Readable.from(host.stdout) })[Symbol.asyncIterator]();

  async function answer(content: string, expected: RegExp): Promise<void> {
    const line = JSON.stringify({ type: "user", message: { role: "user", content } });
    await input.write(new TextEncoder().encode(`${line}\n`));
    let message;
    do message = JSON.parse((await output.next()).value!); while (message.type !== "result");
    if (!expected.test(message.result)) throw new Error(`${content} answered: ${message.result}`);
  }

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
      const time = await timed(() => answer(`/${name} ${text}`, expected));
      if (run >= 0) (times[name] ??= []).push(time);
    }
  }
  await input.close();
  await host.status;
  for (const [name, all] of Object.entries(times)) {
    bench.report(`/${name} in Claude Code, ${TASKS} tasks`, median(all), "ms", { atMost: 150 });
  }
}
