/** The `kevin` command. @module */
import { main } from "./program.ts";

const status = await main(Deno.args);
// An immediate `Deno.exit` would stop Deno from caching the code that it has just compiled, which slows every later
// run. So the process ends when it is idle, and the timer ends it if something keeps it busy.
Deno.exitCode = status;
Deno.unrefTimer(setTimeout(() => Deno.exit(status), 20));
