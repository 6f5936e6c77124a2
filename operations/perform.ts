/** Runs an action for either front door. @module */
import * as z from "zod";
import { KevinError, messageOf, UsageError } from "../home/error.ts";
import { bareHome } from "../home/home.ts";
import { isObject } from "../home/json_value.ts";
import { blockedCount, takeBlockedNotice } from "../home/redaction/blocked_notice.ts";
import { isStoreVisible } from "../home/secrets.ts";
import { isEnabled } from "../packs/enabled.ts";
import type { Action, Call, Terminal } from "../policy/action.ts";
import { type HomeWithPolicy, openHome } from "../policy/open_home.ts";
import { buildPolicy, toolDecision, toolRule } from "../policy/policy.ts";
import { repairIfDue } from "./history/repair/when_due.ts";

/** The input that a caller may give an action. Unknown fields are refused. */
export function inputSchema(action: Action, caller: Call["caller"]): z.ZodObject {
  const hidden = caller === "agent" ? action.personOnly ?? [] : [];
  return z.strictObject(
    Object.fromEntries(Object.entries(action.input.shape).filter(([key]) => !hidden.includes(key))),
  );
}

function checkedInput(action: Action, input: unknown, caller: Call["caller"]): Record<string, unknown> {
  const parsed = inputSchema(action, caller).safeParse(input);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  throw new UsageError(`${problems.slice(0, 5).join("; ")}.`);
}

async function requirePermission(action: Action, call: Call): Promise<void> {
  if (action.pack && !isEnabled(call.home.policy, action.pack)) {
    throw new KevinError(`The ${action.pack} pack is off. The user can run \`kevin pack enable ${action.pack}\`.`);
  }
  if (call.caller === "person" || !action.tool || call.root === undefined) return;
  const decision = toolDecision(call.home.policy, action.tool);
  if (decision === "deny") throw new KevinError(`The home's settings deny ${action.tool}.`);
  if (!action.asks) return;
  // The copy of a rule that wiring keeps for subfolders does not count: it goes at the next `kevin init`.
  const { userSettings } = await import("../setup/reconciler/user_settings.ts");
  if (toolDecision(buildPolicy(userSettings(call.root), call.home.policy), action.tool) !== "ask") {
    throw new KevinError(
      `${action.tool} runs only when the host asks first, and that rule is missing. ` +
        `The user can add "${
          toolRule(action.tool)
        }" to permissions.ask in .claude/settings.json, then run \`kevin init\`.`,
    );
  }
}

/** Whether this command was started from the agent's sandboxed shell, where `.state/` is read-only. */
function isInSandbox(call: Call): boolean {
  if (call.caller === "agent" || call.root === undefined) return false;
  if (isStoreVisible(bareHome(call.root))) return false;
  // A fresh clone has no store either, but its `.state/` can be written.
  try {
    Deno.removeSync(Deno.makeTempFileSync({ dir: `${call.root}/.state` }));
    return false;
  } catch {
    return true;
  }
}

/** What a front door knows of a call. One with no `signal` cannot be cancelled. */
type GivenCall = Omit<Call, "home" | "signal"> & { signal?: AbortSignal };

/** Checks an action's input and permission, then runs it. */
export async function perform(action: Action, input: unknown, given: GivenCall): Promise<unknown> {
  let home: HomeWithPolicy | undefined;
  const call: Call = {
    ...given,
    signal: given.signal ?? new AbortController().signal,
    get home(): HomeWithPolicy {
      if (given.root !== undefined) return home ??= openHome(given.root);
      if (given.project !== undefined) {
        throw new KevinError("This linked folder's home was moved or deleted. `kevin links` says what to do.");
      }
      throw new KevinError(
        `${
          given.folder ?? "This folder"
        } is not in a Kevin home. Go to one, pass --home=DIR, or make one with \`kevin init\`.`,
      );
    },
  };
  const checked = checkedInput(action, input, call.caller);
  await requirePermission(action, call);
  if (action.effect !== "read" && isInSandbox(call)) {
    const way = action.tool ? `Use the \`${action.tool}\` tool.` : "Ask the user to run it in a terminal.";
    throw new KevinError(`\`kevin ${action.command}\` cannot write from the agent's sandboxed shell. ${way}`);
  }
  call.signal.throwIfAborted();
  if (call.root !== undefined && !action.repairsItself && !action.changesPolicy) {
    await repairIfDue(call.root, () => call.home);
  }
  const blockedBefore = blockedCount();
  const output = await action.run(checked, call);
  if (!home || blockedCount() === blockedBefore) return output;
  const warning = takeBlockedNotice(home, "The text");
  call.terminal.say(warning);
  return isObject(output) ? { ...output, warning } : output;
}

/** The sentence for a failed call. A refusal by Deno itself is explained, since its own advice does not apply. */
export function failureMessage(error: unknown): string {
  const isUnwritable = !(error instanceof KevinError) && /os error (13|28|30|69|122)\b/.test(messageOf(error));
  if (isUnwritable) {
    return `${messageOf(error)}. Check that the disk has room and that you may write there, then try again.`;
  }
  if (!(error instanceof Deno.errors.NotCapable)) return messageOf(error);
  return `${error.message.replace(/, run again.*/s, "")}, which the policy does not grant Kevin's server. ` +
    "If the settings have just changed, restart the session.";
}

/** The terminal of a call that has nobody to answer it. */
export function absentTerminal(action: Action): Terminal {
  const refuse = (): Promise<never> =>
    Promise.reject(new KevinError(`This needs the user: ask them to run \`kevin ${action.command}\` in a terminal.`));
  return {
    isInteractive: false,
    say: () => {},
    progress: () => {},
    confirm: () => action.asks ? Promise.resolve(true) : refuse(),
    ask: (_, fallback) => Promise.resolve(fallback),
    askSecret: refuse,
    readInput: () => Promise.resolve(undefined),
  };
}

/** Runs an action for a tool call or a program, where there is nobody to ask and no input is trusted. */
export function performUnattended(
  action: Action,
  input: unknown,
  given: Pick<GivenCall, "root" | "project" | "meta" | "tools" | "signal">,
): Promise<unknown> {
  return perform(action, input, { ...given, caller: "agent", terminal: absentTerminal(action) });
}
