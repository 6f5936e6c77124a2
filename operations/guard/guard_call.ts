import { bareHome } from "../../home/home.ts";
import { messageOf } from "../../home/error.ts";
import type { JsonObject } from "../../home/json.ts";
import type { HostName } from "../../hosts/names.ts";
import { TOOL_CALLS } from "../../hosts/tool_calls.ts";
import type { Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { readPolicy } from "../../policy/policy.ts";
import { DOCTOR_SESSION, logRefusal } from "./refusals.ts";
import { guardSetting } from "./setting.ts";

/** The verdict of `decide`, or a denial that says why there is none. */
export function failingClosed(decide: () => Verdict): Verdict {
  try {
    return decide();
  } catch (error) {
    const reason = `Kevin's guard cannot judge this call, so it is blocked. ${messageOf(error)} ` +
      "Tell the user, who can run `kevin doctor` in a terminal.";
    return { decision: "deny", reason, rule: "guard failure", program: "" };
  }
}

/** Judges the tool call in a host's payload. Gives what the hook must print, which for a pass is nothing. */
export function guardCall(root: string, host: HostName, payload: () => JsonObject): JsonObject | undefined {
  const protocol = TOOL_CALLS[host];
  let given: JsonObject = {};
  const verdict = failingClosed(() =>
    judge(protocol.read(given = payload(), root), guardSetting(readPolicy(root), host))
  );
  if (verdict.decision === "pass") return undefined;
  const { decision, rule, program } = verdict;
  if (!String(given.session_id).startsWith(DOCTOR_SESSION)) {
    logRefusal(bareHome(root), { host, decision, rule, program });
  }
  return protocol.answer(verdict);
}
