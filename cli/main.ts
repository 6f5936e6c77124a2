/** The `kevin` command. @module */
import { main } from "./program.ts";

Deno.exit(await main(Deno.args));
