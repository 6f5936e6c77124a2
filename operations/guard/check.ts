import { isWithin } from "../../home/disk.ts";
import { typedPath } from "../../home/places.ts";
import type { HostName } from "../../hosts/mod.ts";
import type { Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { readPolicy } from "../../policy/policy.ts";
import type { Call } from "../../policy/action.ts";
import { failingClosed } from "./hook.ts";
import { guardSetting } from "./environment.ts";

/** The verdict that the hook would reach on a shell command. Nothing is run or logged. */
export function checkCommand(
  { command, host, cwd }: { command: string; host: HostName; cwd?: string },
  call: Call,
): Pick<Verdict, "decision" | "reason"> {
  // Opening the home throws on settings that do not parse, which here is a verdict.
  const root = call.root ?? call.home.root;
  const folder = cwd !== undefined ? typedPath(cwd) : isWithin(Deno.cwd(), root) ? Deno.cwd() : root;
  const { decision, reason } = failingClosed(() =>
    judge({ kind: "shell", cwd: folder, command, leavesSandbox: false }, guardSetting(readPolicy(root), host))
  );
  return { decision, reason };
}
