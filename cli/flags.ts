/**
 * What `bin/kevin` runs when a role's flag file is missing or stale. That makes it the first of Kevin's code to run
 * after the settings change, and the only code of a session that may look at the whole machine.
 * @module
 */
import { writeAll } from "../home/disk.ts";
import { findHome } from "../home/home.ts";
import { recordSpelling } from "../home/spellings.ts";
import type { Role } from "../policy/roles.ts";
import { writeFlagFile } from "../setup/launch/flag_file.ts";
import { recordStoreState } from "../setup/launch/store_state.ts";
import { tightenHome } from "../setup/other_homes.ts";

const [role, launched, stamp = "", path] = Deno.args;
const root = launched ? findHome(launched) : undefined;
if (root) {
  recordSpelling(root, launched!);
  await tightenHome(root);
}
writeAll(Deno.stdout, await writeFlagFile(role as Role, root, stamp, path || undefined));
if (root && path && role === "guard") recordStoreState(root);
