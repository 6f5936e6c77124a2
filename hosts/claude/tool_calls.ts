import { type JsonObject, valueAt } from "../../home/json.ts";
import type { FileAccess, ToolCall } from "../../policy/guard/call.ts";
import type { ToolCallProtocol } from "../tool_calls.ts";
import { callFolder, permissionDecision, requiredText } from "../tool_calls_payload.ts";

const FILE_TOOLS = new Map<string, [use: FileAccess["use"], key: string]>([
  ["Read", ["read", "file_path"]],
  ["Edit", ["write", "file_path"]],
  ["MultiEdit", ["write", "file_path"]],
  ["Write", ["write", "file_path"]],
  ["NotebookEdit", ["write", "notebook_path"]],
]);

function read(payload: JsonObject, home: string): ToolCall {
  const [tool, cwd] = [requiredText(payload, "tool_name"), callFolder(payload, home)];
  const given = (key: string): unknown => valueAt(payload, "tool_input", key) ?? undefined;
  const text = (key: string): string => requiredText(payload, "tool_input", key);
  // The host takes the string "true" for true.
  const leavesSandbox = String(given("dangerouslyDisableSandbox")) === "true";
  // Monitor can also watch a socket, and then has no command.
  if (tool === "Bash" || (tool === "Monitor" && given("command") !== undefined)) {
    return { kind: "shell", cwd, command: text("command"), leavesSandbox };
  }
  if (tool === "PowerShell") return { kind: "foreign shell", cwd, command: text("command"), leavesSandbox };
  if (tool === "Grep") {
    const [path, glob] = ["path", "glob"].map((key) => given(key) === undefined ? undefined : text(key));
    return { kind: "files", cwd, tool, accesses: [{ use: "search", path: path || ".", glob }] };
  }
  const [use, key] = FILE_TOOLS.get(tool) ?? [];
  return use ? { kind: "files", cwd, tool, accesses: [{ use, path: text(key!) }] } : { kind: "other" };
}

/** Claude Code's `PreToolUse` hook. */
export const CLAUDE_TOOL_CALLS: ToolCallProtocol = {
  canAsk: true,
  settings: ["settings.json", "settings.local.json", "plugins", "hooks", ".claude.json", "../.claude.json"],
  read,
  answer: permissionDecision,
};
