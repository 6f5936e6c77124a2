/** The part of the hook protocol for tool calls that both hosts share. @module */
import { resolve } from "path";
import { KevinError } from "../home/error.ts";
import { type JsonObject, valueAt } from "../home/json.ts";
import type { Objection } from "../policy/guard/call.ts";

/** The text at a path of keys in a payload, which must be there. */
export function requiredText(payload: JsonObject, ...keys: string[]): string {
  const value = valueAt(payload, ...keys);
  if (typeof value !== "string") throw new KevinError(`The host's payload has no text in ${keys.join(".")}.`);
  return value;
}

/** The folder that a call runs in. */
export function callFolder(payload: JsonObject, home: string): string {
  return resolve(home, typeof payload.cwd === "string" ? payload.cwd : ".");
}

/** An objection as a hook prints it. Codex runs the call if this has any other key. */
export function permissionDecision({ decision, reason }: Objection): JsonObject {
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: decision, permissionDecisionReason: reason },
  };
}
