import type { JsonObject } from "../../home/json.ts";
import type { ToolCall } from "../../policy/guard/call.ts";
import { patchedPaths } from "../../policy/guard/patch.ts";
import type { ToolCallProtocol } from "../tool_calls.ts";
import { callFolder, permissionDecision, requiredText } from "../tool_calls_payload.ts";

function read(payload: JsonObject, home: string): ToolCall {
  const [tool, cwd] = [requiredText(payload, "tool_name"), callFolder(payload, home)];
  if (/^mcp__(?!kevin__)/.test(tool)) return { kind: "outside tool", tool };
  if (tool !== "Bash" && tool !== "apply_patch") return { kind: "other" };
  const command = requiredText(payload, "tool_input", "command");
  // Codex itself asks before any command leaves its sandbox.
  if (tool === "Bash") return { kind: "shell", cwd, command, leavesSandbox: false };
  return { kind: "files", cwd, tool, accesses: patchedPaths(command).map((path) => ({ use: "write", path })) };
}

/** Codex's `PreToolUse` hook. It takes `ask` for a failure of the hook. */
export const CODEX_TOOL_CALLS: ToolCallProtocol = {
  canAsk: false,
  settings: ["config.toml", "hooks.json", "rules", "plugins"],
  read,
  answer: (objection) => permissionDecision({ ...objection, decision: "deny" }),
};
