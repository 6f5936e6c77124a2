/** `kevin session-capture`. It always exits 0, and prints nothing: before a compaction, stdout joins the summary. @module */
import { bareHome } from "../home/home.ts";
import { hostName } from "../hosts/names.ts";
import { captureRequest } from "../hosts/session_hooks.ts";
import { type HookOutcome, onCapture } from "../operations/sessions/on_capture.ts";
import { option, readPayload } from "./input.ts";

const HOOK = "session-capture";
// Capture needs nothing from the settings, so it goes on when they do not parse.
const home = bareHome(option("home") ?? Deno.cwd());
const failures = (): Promise<typeof import("../operations/sessions/failures.ts")> =>
  import("../operations/sessions/failures.ts");

let outcome: HookOutcome;
try {
  outcome = await onCapture(home, captureRequest(hostName(option("hook-protocol")), readPayload()));
} catch (error) {
  outcome = { problems: [(await failures()).hookMessage(error)] };
}
if (outcome.remark) (await failures()).tell(HOOK, outcome.remark);
for (const problem of outcome.problems) await (await failures()).reportFailure(home, HOOK, problem);
