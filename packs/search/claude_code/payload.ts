/** What the machine-wide hooks read of Claude Code's payloads, and answer. It is on the path of every shell command. @module */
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

/** Whether a payload may call for anything. Other hosts read Claude Code's settings too, and run other shells. */
export function concernsSearch(hook: string, payload: JsonObject): boolean {
  if (payload.hook_event_name !== HOOK_EVENTS[hook] || "cursor_version" in payload) return false;
  if (/\/rollout-[^/]*\.jsonl$/.test(`${payload.transcript_path}`)) return false;
  return hook !== "pre-tool-use" || ["search", "--stdin"].every((word) => shellCall(payload)?.command.includes(word));
}

/** The answer that runs another command in place of the payload's, with or without a prompt. */
export function rewritten(payload: JsonObject, command: string, isAllowed: boolean): JsonObject {
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      updatedInput: { ...payload.tool_input as JsonObject, command },
      ...isAllowed &&
        { permissionDecision: "allow", permissionDecisionReason: "Kevin's search, as its skill renders it." },
    },
  };
}

/** The answer that puts a command to the user, unless they have chosen never to be asked. */
export function putToUser({ permission_mode }: JsonObject): JsonObject | undefined {
  if (permission_mode === "bypassPermissions") return undefined;
  const permissionDecisionReason = "Kevin's search runs unasked only by itself, exactly as the search skill shows it.";
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason } };
}

/** The answer that tells the model something as a session starts. */
export function startContext(additionalContext: string): JsonObject {
  return { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } };
}
