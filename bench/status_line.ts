/** The status line beside an empty Deno start and `ccstatusline`, and the mod's commands in the real host. @module */
import { join } from "path";
import { KEVIN, type ScratchHome, scratchHome } from "../tests/support/home.ts";
import { npmPackage, REPOSITORY } from "../tests/support/packages.ts";
import { type Bench, compare, type Program } from "./measure.ts";
import { timeModCommands } from "./mod_commands.ts";

const PEER = { name: "ccstatusline", version: "2.2.30" };

/** The host's payload for a session whose transcript has about this many megabytes. */
function payload(home: ScratchHome, megabytes: number): string {
  const usage = { input_tokens: 1200, output_tokens: 40 };
  const message = { role: "assistant", content: [{ type: "text", text: "word ".repeat(400) }], usage };
  const row = `${JSON.stringify({ type: "assistant", timestamp: new Date().toISOString(), message })}\n`;
  const transcript = join(home.machine.root, `${megabytes}.jsonl`);
  Deno.writeTextFileSync(transcript, row.repeat(Math.ceil(megabytes * 1e6 / row.length)));
  const sample = Deno.readTextFileSync(join(REPOSITORY, "tests/fixtures/status_line/after-turn.json"));
  return JSON.stringify({
    ...JSON.parse(sample.replaceAll("/home/ada/kevin", home.root)),
    transcript_path: transcript,
  });
}

async function statusLine(bench: Bench, home: ScratchHome): Promise<void> {
  const peer = join(await npmPackage(PEER.name, PEER.version), "dist/ccstatusline.js");
  for (const megabytes of [0.1, 50]) {
    const call: Omit<Program, "argv"> = { cwd: home.root, stdin: payload(home, megabytes), env: { COLUMNS: "120" } };
    const kevin = { ...call, argv: [KEVIN, "statusline"] };
    const alone = await compare(home.machine, { kevin }, 61);
    const beside = await compare(home.machine, { kevin, peer: { ...call, argv: ["node", peer] } }, 7);
    const size = `${megabytes} MB transcript`;
    bench.report(`status line, ${size}`, alone.kevin, "ms");
    bench.report(`status line / empty Deno start, ${size}`, alone.kevin / alone.empty, "x", { atMost: 1.3 });
    bench.report(`${PEER.name} ${PEER.version}, ${size}`, beside.peer, "ms");
    bench.report(`status line / ${PEER.name}, ${size}`, beside.kevin / beside.peer, "x", { atMost: 0.1 });
  }
}

/** Times what the user waits for all day. */
export default async function (bench: Bench): Promise<void> {
  await using home = await scratchHome();
  await statusLine(bench, home);
  await timeModCommands(bench, home);
}
