/** The capture hook's speed, beside `deno run` of an empty file. @module */
import { dirname, join } from "path";
import type { HostName } from "../hosts/mod.ts";
import { KEVIN, type ScratchHome, scratchHome } from "../tests/support/home.ts";
import { type Bench, compare, median, type Program, timeAndMemory } from "./measure.ts";

const PROSE = "The retry loop in src/auth.ts waits too long: see https://example.com/issues/12 and commit " +
  "9fceb02d0ae598e95dc970b74767f19372d61af8. We agreed to cap it, and to log each attempt.\n";

function hook(home: ScratchHome, name: string, host: HostName, payload: object): Program {
  const argv = [KEVIN, name, `--hook-protocol=${host}`];
  return { argv, cwd: home.root, stdin: JSON.stringify({ cwd: home.root, ...payload }) };
}

function put(path: string, rows: object[]): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""), { append: true });
}

/** A 50 MB Claude Code transcript. Each exchange has `reply` for an answer, and any `output` from a tool. */
function bigTranscript(home: ScratchHome, id: string, reply: string, output?: string): string {
  const path = join(home.machine.userHome, ".claude/projects", home.root.replace(/[^A-Za-z\d]/g, "-"), `${id}.jsonl`);
  const row = (type: string, content: unknown): object => {
    const [uuid, timestamp] = [crypto.randomUUID(), new Date().toISOString()];
    return { type, message: { role: type, content }, uuid, timestamp, cwd: home.root, sessionId: id };
  };
  for (let turn = 0; turn === 0 || Deno.statSync(path).size < 50e6; turn++) {
    const work = [
      row("assistant", [{ type: "tool_use", id: `call${turn}`, name: "Bash", input: { command: `npm test ${turn}` } }]),
      row("user", [{ type: "tool_result", tool_use_id: `call${turn}`, content: output }]),
    ];
    const answer = row("assistant", [{ type: "text", text: reply }]);
    put(path, [row("user", `Question ${turn}. ${PROSE}`), ...output ? work : [], answer]);
  }
  return path;
}

async function captureFigures(bench: Bench, kind: string, reply: string, output?: string): Promise<void> {
  await using home = await scratchHome();
  const id = crypto.randomUUID();
  const transcript_path = bigTranscript(home, id, reply, output);
  const stop = { session_id: id, transcript_path, hook_event_name: "Stop", last_assistant_message: reply };
  const capture = hook(home, "session-capture", "claude", stop);
  const firsts = [];
  for (let run = 0; run < 3; run++) {
    if (run > 0) Deno.removeSync(join(home.root, "knowledge/raw/sessions"), { recursive: true });
    firsts.push(await timeAndMemory(home.machine, capture));
  }
  const [{ path }] = await home.json(["sessions", "list"]);
  const name = `first capture of 50 MB, ${kind} (${
    Math.round(Deno.statSync(join(home.root, path)).size / 1e6)
  } MB kept)`;
  bench.report(name, median(firsts.map(({ ms }) => ms)), "ms", { atMost: 1000 });
  bench.report(`${name}, memory`, median(firsts.map(({ megabytes }) => megabytes)), "MB", { atMost: 120 });
  const times = await compare(home.machine, { capture });
  bench.report(`capture with nothing new in 50 MB, ${kind}`, times.capture / times.empty, "x empty", { atMost: 2 });
}

/** Times the capture of a long transcript. */
export default async function (bench: Bench): Promise<void> {
  await captureFigures(bench, "mostly tool output", PROSE.repeat(8), PROSE.repeat(120));
  await captureFigures(bench, "mostly conversation", PROSE.repeat(60), "ok");
  await captureFigures(bench, "short turns", "Done.");
}
