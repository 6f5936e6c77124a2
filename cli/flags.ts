/**
 * What `bin/kevin` runs when a role's flag file is missing or stale. That makes it the first of Kevin's code to run
 * after the settings change, and the only code of a session that may look at the whole machine.
 * @module
 */
import { isFileError, writeAll } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { findHome } from "../home/home.ts";
import type { Role } from "../policy/roles.ts";
import { writeFlagFile } from "../setup/launch/flag_file.ts";
import { recordStoreState } from "../setup/launch/store_state.ts";
import { tightenWiring } from "../setup/reconciler/tighten.ts";

const [role, launched, stamp = "", path] = Deno.args;
const root = launched && findHome(launched);
try {
  if (root) await tightenWiring(root);
} catch (error) {
  // The role must start all the same. The banner and the doctor report wiring that is stale or does not parse.
  if (!(error instanceof KevinError || isFileError(error))) throw error;
}
writeAll(Deno.stdout, await writeFlagFile(role as Role, launched || undefined, stamp, path || undefined));
if (root && role === "guard") recordStoreState(root);
