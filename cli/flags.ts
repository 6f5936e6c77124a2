/** What `bin/kevin` runs when a role's flag file is missing or stale. @module */
import { writeAll } from "../home/disk.ts";
import type { Role } from "../policy/roles.ts";
import { writeFlagFile } from "../setup/launch/flag_file.ts";

const [role, root, stamp = "", path] = Deno.args;
writeAll(Deno.stdout, await writeFlagFile(role as Role, root || undefined, stamp, path || undefined));
