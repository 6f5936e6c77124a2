import { messageOf } from "../../home/error.ts";
import { bareHome } from "../../home/home.ts";
import type { JsonObject } from "../../home/json.ts";
import { type HostName, HOSTS } from "../../hosts/mod.ts";
import type { Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { DOCTOR_SESSION, logRefusal } from "../../policy/guard/refusal_log.ts";
import { readPolicy } from "../../policy/policy.ts";
import { guardSetting } from "./environment.ts";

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
  const { hooks } = HOSTS[host];
  let given: JsonObject = {};
  const verdict = failingClosed(() =>
    judge(hooks.readToolCall(given = payload(), root), guardSetting(readPolicy(root), host))
  );
  if (verdict.decision === "pass") return undefined;
  const { decision, rule, program } = verdict;
  if (!hooks.sessionOf(given)?.startsWith(DOCTOR_SESSION)) {
    logRefusal(bareHome(root), { host, decision, rule, program });
  }
  return hooks.refusalReply(verdict);
}
