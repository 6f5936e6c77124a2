/** What `bin/sandbox` runs when its plan is missing or stale. It prints the plan, or why no command may run. @module */
import { writeAll } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import type { Grant } from "../policy/guard/call.ts";
import { writePlan } from "../sandbox/plan.ts";

const [home, launch, grants, path] = Deno.args as [string, string, string, string];
try {
  writeAll(Deno.stdout, await writePlan({ home, launch, grants: grants.split(",") as Grant[] }, path));
} catch (error) {
  writeAll(Deno.stdout, messageOf(error));
  Deno.exit(1);
}
