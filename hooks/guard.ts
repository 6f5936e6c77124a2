/** The `guard` hook: judges one tool call before the host runs it. @module */
import { withDeadline } from "../home/deadline.ts";
import { writeAll } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import { hostName, HOSTS } from "../hosts/mod.ts";
import { guardCall } from "../operations/guard/hook.ts";
import { GUARD_LIMITS } from "../policy/guard/limits.ts";
import { untilHostHasReloaded } from "../setup/launch/tightening.ts";
import { option, readPayload } from "./input.ts";

try {
  const host = hostName(option("hook-protocol"));
  const root = option("home") ?? Deno.cwd();
  const { reloadMs } = HOSTS[host];
  if (reloadMs) await untilHostHasReloaded(root, reloadMs);
  const answer = await withDeadline(
    GUARD_LIMITS.seconds * 1000,
    () => guardCall(root, host, readPayload, option("project") !== undefined),
  );
  if (answer) writeAll(Deno.stdout, `${JSON.stringify(answer)}\n`);
} catch (error) {
  // A host blocks on status 2 with a message, and runs the call on any other failure.
  writeAll(Deno.stderr, `Kevin's guard cannot run, so this call is blocked. ${messageOf(error)}\n`);
  Deno.exit(2);
}
