import { type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import type { FileAccess, ToolCall } from "../../policy/guard/call.ts";
import { COMMON_HOOKS, requiredText, workingDirectory } from "../common/hook_protocol.ts";
import type { CaptureRequest, HostHooks, StartRequest } from "../hooks.ts";
import { CLAUDE } from "./manifest.ts";

const FILE_TOOLS = new Map<string, [use: FileAccess["use"], key: string]>([
  ["Read", ["read", "file_path"]],
  ["Edit", ["write", "file_path"]],
  ["MultiEdit", ["write", "file_path"]],
  ["Write", ["write", "file_path"]],
  ["NotebookEdit", ["write", "notebook_path"]],
]);

function readToolCall(payload: JsonObject, home: string): ToolCall {
  const [tool, cwd] = [requiredText(payload, "tool_name"), workingDirectory(payload, home)];
  const given = (key: string): unknown => valueAt(payload, "tool_input", key) ?? undefined;
  const text = (key: string): string => requiredText(payload, "tool_input", key);
  // Claude Code also accepts the string "true" here.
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

/** Claude Code's hook protocol. */
export default {
  ...COMMON_HOOKS,
  readToolCall,
  readStart(payload): StartRequest {
    const request = COMMON_HOOKS.readStart(payload);
    return {
      ...request,
      // The payload's `cwd` follows the agent's `cd`, so it may not be the launch folder.
      folder: Deno.env.get(CLAUDE.launchVariable!) || request.folder,
      // It is `sdk-cli` under `-p`, and names the language in the Agent SDK.
      isHeadless: Deno.env.get("CLAUDE_CODE_ENTRYPOINT")?.startsWith("sdk-"),
    };
  },
  readCapture(payload): CaptureRequest {
    // The transcript may still lack the reply when the hook after a turn runs.
    const text = !payload.agent_id && textIn(payload.last_assistant_message);
    const reply = text && /\S/.test(text) ? { text, prompt: textIn(payload.prompt_id) ?? "" } : undefined;
    return { ...COMMON_HOOKS.readCapture(payload), reply };
  },
} satisfies HostHooks;
