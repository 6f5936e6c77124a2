/** `kevin mcp`. `bin/kevin` starts it in the home, or in `/` outside one. @module */
import { findHome } from "../home/home.ts";
import { createServer } from "./server.ts";
import { serveStdio } from "./stdio.ts";

const project = Deno.args.findLast((arg) => arg.startsWith("--project="))?.slice("--project=".length);
await serveStdio(createServer(Deno.cwd() === "/" ? undefined : findHome(Deno.cwd()), project));
// A file watcher or a timer must not keep the server alive after its host.
Deno.exit(0);
