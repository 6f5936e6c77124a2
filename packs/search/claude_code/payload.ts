/** The input and output of the machine-wide hooks. Keep this light: it loads for every shell command. @module */
import type { JsonObject } from "../../../home/json.ts";

/** Each hook's argument, and the event that it is registered for. */
export const HOOK_EVENTS: Record<string, string> = {
  "pre-tool-use": "PreToolUse",
  "session-start": "SessionStart",
  "pre-compact": "PreCompact",
  "post-compact": "PostCompact",
  "stop": "Stop",
};

/** The shell command in a payload, with its tool. */
export function shellCall({ tool_name: tool, tool_input }: JsonObject): { tool: string; command: string } | undefined {
  const command = (tool_input as JsonObject | null)?.command;
  return (tool === "Bash" || tool === "PowerShell") && typeof command === "string" ? { tool, command } : undefined;
}

/** Whether the hook has work to do. It skips other hosts, which read these settings too but run other shells. */
export function concernsSearch(hook: string, payload: JsonObject): boolean {
  if (payload.hook_event_name !== HOOK_EVENTS[hook] || "cursor_version" in payload) return false;
  if (/\/rollout-[^/]*\.jsonl$/.test(`${payload.transcript_path}`)) return false;
  return hook !== "pre-tool-use" || ["search", "--stdin"].every((word) => shellCall(payload)?.command.includes(word));
}

/** The hook output that replaces the command, and skips the approval prompt if `isAllowed`. */
export function rewriteOutput(payload: JsonObject, command: string, isAllowed: boolean): JsonObject {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      updatedInput: { ...payload.tool_input as JsonObject, command },
      ...isAllowed &&
        { permissionDecision: "allow", permissionDecisionReason: "Kevin's search, as its skill renders it." },
    },
  };
}

/** The hook output that asks the user for approval, unless they have turned prompts off. */
export function askOutput({ permission_mode }: JsonObject): JsonObject | undefined {
  if (permission_mode === "bypassPermissions") return undefined;
  const permissionDecisionReason = "Kevin's search runs unasked only by itself, exactly as the search skill shows it.";
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason } };
}

export function contextOutput(additionalContext: string): JsonObject {
  return { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } };
}
