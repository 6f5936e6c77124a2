// This entry point is JavaScript because, with a TypeScript one, `claude plugin validate` type-checks all of hooks/ and
// tests/ as a mod, Deno's files too. A test type-checks the mod alone, in a copy with a TypeScript entry point.
import { addHooks } from "./add_hooks.ts";

/** What the host calls when it loads the mod. */
export const register = (on) => addHooks(on);
