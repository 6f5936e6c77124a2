import { isWithin } from "../../home/disk.ts";
import { typedPath } from "../../home/places.ts";
import type { HostName } from "../../hosts/mod.ts";
import type { Call } from "../../policy/action.ts";
import type { Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { readPolicy } from "../../policy/policy.ts";
import { guardConfig } from "./config.ts";
import { failClosed } from "./hook.ts";

/** Returns the verdict that the hook would give for a shell command. Nothing is run or logged. */
export function checkCommand(
  { command, host, cwd }: { command: string; host: HostName; cwd?: string },
  call: Call,
): Pick<Verdict, "decision" | "reason"> {
  // `call.home` throws when the settings do not parse, and this command must report that as a denial.
  const root = call.root ?? call.home.root;
  const folder = cwd !== undefined ? typedPath(cwd) : isWithin(Deno.cwd(), root) ? Deno.cwd() : root;
  const { decision, reason } = failClosed(() =>
    judge({ kind: "shell", cwd: folder, command, leavesSandbox: false }, guardConfig(readPolicy(root), host))
  );
  return { decision, reason };
}
