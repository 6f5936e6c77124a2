import { readTextAt } from "../../home/bounded_read.ts";
import { ifAccessible } from "../../home/disk.ts";
import type { JsonObject } from "../../home/json.ts";
import type { ToolCall } from "../../policy/guard/call.ts";
import { patchedPaths } from "../../policy/guard/patch.ts";
import { COMMON_HOOKS, requiredText, workingDirectory } from "../common/hook_protocol.ts";
import type { HostHooks, PromptRequest, StartRequest } from "../hooks.ts";
import { readSandbox } from "./running_sandbox.ts";

function readToolCall(payload: JsonObject, home: string): ToolCall {
  const [tool, cwd] = [requiredText(payload, "tool_name"), workingDirectory(payload, home)];
  if (/^mcp__(?!kevin__)/.test(tool)) return { kind: "outside tool", tool };
  if (tool !== "Bash" && tool !== "apply_patch") return { kind: "other" };
  const command = requiredText(payload, "tool_input", "command");
  // Codex itself asks before any command leaves its sandbox.
  if (tool === "Bash") return { kind: "shell", cwd, command, leavesSandbox: false };
  return { kind: "files", cwd, tool, accesses: patchedPaths(command).map((path) => ({ use: "write", path })) };
}

/** Whether `codex exec` began the session. Its rollout's first row says so, and under `--ephemeral` it has none. */
function isExec({ transcript_path: path }: JsonObject): boolean {
  if (typeof path !== "string") return path === null;
  using rollout = ifAccessible(() => Deno.openSync(path));
  return rollout !== undefined && /^.*"source":"exec"/.test(readTextAt(rollout, 0, 4096));
}

/** Codex's hook protocol. */
export default {
  ...COMMON_HOOKS,
  readToolCall,
  readSandbox,
  readStart: (payload): StartRequest => ({ ...COMMON_HOOKS.readStart(payload), isHeadless: isExec(payload) }),
  readPrompt(payload): PromptRequest | undefined {
    const request = COMMON_HOOKS.readPrompt(payload);
    // The app and the editor extension put open files and selections before this heading.
    return request && { ...request, prompt: request.prompt.split(/^## My request(?: for Codex)?:/m).at(-1)! };
  },
  refusalReply: (objection) => COMMON_HOOKS.refusalReply({ ...objection, decision: "deny" }),
} satisfies HostHooks;
