/** The `kevin` command. @module */
import { finish } from "./finish.ts";
import { main } from "./program.ts";

finish(await main(Deno.args));
