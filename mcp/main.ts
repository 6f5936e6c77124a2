/** `kevin mcp`. `bin/kevin` starts it in the home, or in `/` outside one. @module */
import { findHome } from "../home/home.ts";
import { createServer, type Prepared } from "./server.ts";
import { serveStdio } from "./stdio.ts";

const project = Deno.args.findLast((arg) => arg.startsWith("--project="))?.slice("--project=".length);
// `scripts/build.ts` writes these two files beside the bundle.
const built = (name: string): URL => new URL(name, import.meta.url);
const prepared: Prepared = {
  tools: JSON.parse(Deno.readTextFileSync(built("tools.json"))),
  loadAllCode: () => import(built("chunks.js").href),
};
await serveStdio(createServer(prepared, Deno.cwd() === "/" ? undefined : findHome(Deno.cwd()), project));
// A file watcher or a timer must not keep the server alive after its host.
Deno.exit(0);
