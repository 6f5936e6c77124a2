/** The machine-wide hook on an unrelated command, and what a search adds to its slowest provider. @module */
import { scratchAccount } from "../tests/packs/search/account.ts";
import { REPLIES, serve } from "../tests/packs/search/web.ts";
import { type Bench, compare, median, timeOnce } from "./measure.ts";

const RUNS = 21;

/** Runs the benchmark. */
export default async function (bench: Bench): Promise<void> {
  await using account = await scratchAccount();
  const { machine, program } = account;
  let slowest = 0;
  const provider = (name: keyof typeof REPLIES, delay: number): ReturnType<typeof serve> =>
    serve(async () => {
      const started = performance.now();
      await new Promise((resolve) => setTimeout(resolve, delay));
      slowest = Math.max(slowest, performance.now() - started);
      return REPLIES[name](
        Array.from({ length: 15 }, (_, at) => `https://${at % 2 ? name : "all"}.example/page-${at}`),
      );
    });
  await using searxng = provider("searxng", 20);
  await using brave = provider("brave", 50);
  await using tavily = provider("tavily", 100);
  await using collector = serve(() => ({}));
  const settings = `miner.turn_end = true\ntrace.otlp_endpoint = "${collector.url}"`;
  account.configure({ searxng: searxng.url, brave: brave.url, tavily: tavily.url }, settings);
  await account.json(["agents", "install"]);

  const hook = (command: string): { argv: string[]; stdin: string } => ({
    argv: [program, "search-hook", "pre-tool-use"],
    stdin: JSON.stringify({
      session_id: "session",
      prompt_id: "prompt",
      hook_event_name: "PreToolUse",
      tool_name: "Bash",
      tool_use_id: "call",
      tool_input: { command },
    }),
  });
  const beforeSearch = hook(account.taught(0, "basil"));
  const times = await compare(machine, { unrelated: hook("git status && npm test"), beforeSearch });
  bench.report("search hook, unrelated command", times.unrelated / times.empty, "x empty Deno", { atMost: 1.3 });
  bench.report("search hook, a search", times.beforeSearch / times.empty, "x empty Deno");

  const stdin = '{"version":1,"query":"basil","tier":"max"}';
  const added: Record<"agent" | "person", number[]> = { agent: [], person: [] };
  for (let run = 0; run < RUNS; run++) {
    const KEVIN_TRACE = /KEVIN_TRACE=(\w+)/.exec((await machine.run(beforeSearch.argv, beforeSearch)).stdout)![1]!;
    for (const [caller, env] of [["agent", { KEVIN_TRACE }], ["person", undefined]] as const) {
      slowest = 0;
      const ms = await timeOnce(machine, { argv: [program, "search", "--user", "--stdin"], stdin, env });
      added[caller].push(ms - slowest);
    }
  }
  bench.report("search, over the slowest of 3 providers", median(added.agent), "ms", { atMost: 60 });
  bench.report("search with no hook, its export included", median(added.person), "ms", { atMost: 60 });
}
