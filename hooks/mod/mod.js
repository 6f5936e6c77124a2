// Behind a TypeScript entry, `claude plugin validate` type-checks all of hooks/ and tests/ as a mod, Deno's files too.
// The suite has it type-check the mod alone, in a copy with a TypeScript entry.
import { addHooks } from "./add_hooks.ts";

/** What the host calls when it loads the mod. */
export const register = (on) => addHooks(on);
