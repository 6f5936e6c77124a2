import { resolve } from "path";
import { OutOfTime } from "../../home/deadline.ts";
import { ifAccessible, realPath } from "../../home/disk.ts";
import { messageOf } from "../../home/error.ts";
import { bareHome } from "../../home/home.ts";
import type { JsonObject } from "../../home/json.ts";
import type { SearchResult } from "../../hosts/hooks.ts";
import { type HostName, HOSTS } from "../../hosts/mod.ts";
import type { GuardConfig, ToolCall, Verdict } from "../../policy/guard/call.ts";
import { judge } from "../../policy/guard/judge.ts";
import { DOCTOR_SESSION, logRefusal } from "../../policy/guard/refusal_log.ts";
import { mayFindProtected, protectedAmong } from "../../policy/guard/search_results.ts";
import { covers } from "../../policy/path_rule.ts";
import { type Policy, readPolicy } from "../../policy/policy.ts";
import { guardConfig } from "./config.ts";
import { judgeInLinkedFolder, linkedConfig } from "./linked_folder.ts";

/** Returns the verdict of `decide`. If that throws, it returns a denial that gives the error. */
export function failClosed(decide: () => Verdict): Verdict {
  try {
    return decide();
  } catch (error) {
    const reason = `Kevin's guard cannot judge this call, so it is blocked. ${messageOf(error)} ` +
      "Tell the user, who can run `kevin doctor` in a terminal.";
    return { decision: "deny", reason, rule: error instanceof OutOfTime ? "time limit" : "guard failure", program: "" };
  }
}

/** What `decide` finds out about a search. If the guard cannot tell, that is the `safest` answer. */
function ofSearch<T>(decide: () => T, safest: T): T {
  try {
    return decide();
  } catch {
    return safest;
  }
}

/** Whether a call writes files, and only those that an `Edit` rule allows, by where their paths really lead. */
function isAllowedEdit(call: ToolCall, { paths }: Policy): boolean {
  const allows = paths.filter(({ decision, access, isSandbox }) =>
    decision === "allow" && access === "write" && !isSandbox
  );
  if (call.kind !== "files") return false;
  const writes = call.accesses.filter(({ use }) => use === "write");
  return writes.length > 0 && writes.every(({ path }) => {
    const real = ifAccessible(() => realPath(resolve(call.cwd, path)));
    return real && allows.some((rule) => covers(rule, real));
  });
}

/** Judges the tool call or search result in a host's payload. Returns the reply to print, if there is one. */
export function guardCall(
  root: string,
  host: HostName,
  payload: () => JsonObject,
  isLinked = false,
): JsonObject | undefined {
  const { hooks } = HOSTS[host];
  let given: JsonObject = {};
  let found: SearchResult | undefined;
  let call: ToolCall | undefined;
  let isAllowed = false;
  const verdict = failClosed(() => {
    given = payload();
    found = hooks.readSearchResult?.(given, root);
    if (found) return { decision: "pass", reason: "The search has already run." };
    call = hooks.readToolCall(given, root);
    const sandbox = "cwd" in call ? hooks.readSandbox?.(given, root) : undefined;
    if (isLinked) return judgeInLinkedFolder(call, root, host, sandbox);
    const policy = readPolicy(root);
    isAllowed = hooks.fileReply !== undefined && isAllowedEdit(call, policy);
    return judge(call, { ...guardConfig(policy, host), sandbox });
  });
  const config = (): GuardConfig => isLinked ? linkedConfig(root, host) : guardConfig(readPolicy(root), host);
  if (found) {
    const { paths, cwd } = found;
    return found.reply(ofSearch(() => protectedAmong(paths, cwd, config()), new Set(paths)));
  }
  const letThrough = (ask?: string): JsonObject | undefined => {
    if (call?.kind === "files") {
      return hooks.fileReply?.(given, {
        home: root,
        ask,
        isAllowed,
        mayFindProtected: (folder, glob) => ofSearch(() => mayFindProtected(folder, glob, config()), true),
      });
    }
    if (call?.kind !== "shell") return undefined;
    return hooks.sandboxReply?.(given, { home: root, grants: verdict.grants?.join(",") ?? "", ask });
  };
  // A fault in Kevin must not stop the user's own work in a linked folder.
  if (verdict.decision === "pass" || (isLinked && verdict.rule === "guard failure")) return letThrough();
  const { decision, rule, program } = verdict;
  if (!hooks.sessionOf(given)?.startsWith(DOCTOR_SESSION)) {
    logRefusal(bareHome(root), { host, decision, rule, program });
  }
  return (decision === "ask" ? letThrough(verdict.reason) : undefined) ?? hooks.refusalReply(verdict);
}
