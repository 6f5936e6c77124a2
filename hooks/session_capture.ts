/**
 * `kevin session-capture`. It always exits 0. It prints nothing to standard output, because before a compaction the
 * host adds that output to the summary.
 * @module
 */
import { bareHome } from "../home/home.ts";
import { hostName, HOSTS } from "../hosts/mod.ts";
import { type HookOutcome, onCapture } from "../sessions/capture/hook.ts";
import { option, readPayload } from "./input.ts";

const HOOK = "session-capture";
// Capture does not use the settings, so it still works when they do not parse.
const home = bareHome(option("home") ?? Deno.cwd());
const failures = (): Promise<typeof import("../sessions/hook_failures.ts")> => import("../sessions/hook_failures.ts");

let outcome: HookOutcome;
try {
  const host = hostName(option("hook-protocol"));
  outcome = await onCapture(home, host, HOSTS[host].hooks.readCapture(readPayload()));
} catch (error) {
  outcome = { problems: [(await failures()).hookErrorMessage(error)] };
}
if (outcome.remark) (await failures()).printToStderr(HOOK, outcome.remark);
for (const problem of outcome.problems) await (await failures()).reportFailure(home, HOOK, problem);
