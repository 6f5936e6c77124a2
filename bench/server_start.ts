/** How soon the server lists its tools, and how long that list is. @module */
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListToolsResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { join } from "path";
import { KEVIN, type ScratchHome, scratchHome } from "../tests/support/home.ts";
import { npmPackage } from "../tests/support/packages.ts";
import { type Bench, median, timed } from "./measure.ts";

/** The milliseconds from starting a server to its answer to `tools/list`. */
async function timeToList(home: ScratchHome, [command, ...args]: string[]): Promise<number> {
  const client = new Client({ name: "bench", version: "1" });
  const time = await timed(async () => {
    await client.connect(
      new StdioClientTransport({ command: command!, args, env: home.machine.env, stderr: "ignore" }),
    );
    // `listTools` would also compile each output schema, which is the client's time.
    await client.request({ method: "tools/list" }, ListToolsResultSchema);
  });
  await client.close();
  return time;
}

export default async function (bench: Bench): Promise<void> {
  await using home = await scratchHome();
  const reference = join(await npmPackage("@modelcontextprotocol/server-memory", "2026.8.31"), "dist/index.js");
  const [own, theirs]: [number[], number[]] = [[], []];
  for (let run = 0; run < 15; run++) {
    own.push(await timeToList(home, [KEVIN, "mcp", `--home=${home.root}`]));
    theirs.push(await timeToList(home, ["node", reference]));
  }
  bench.report("start to tools/list", median(own), "ms");
  bench.report("start to tools/list, server-memory on Node", median(theirs), "ms");
  bench.report("start to tools/list, ratio", median(own) / median(theirs), "x", { atMost: 0.4 });
  await using server = await home.server();
  const { tools } = await server.client.listTools();
  bench.report("core tool list", new TextEncoder().encode(JSON.stringify(tools)).length / 1000, "KB", { atMost: 16 });
}
