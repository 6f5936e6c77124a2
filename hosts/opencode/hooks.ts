/** The payloads and replies are Kevin's own, since its plugin is at the other end. @module */
import { resolve } from "path";
import { type JsonObject, textIn, valueAt } from "../../home/json_value.ts";
import type { FileAccess, ToolCall } from "../../policy/guard/call.ts";
import { patchedPaths } from "../../policy/guard/patch.ts";
import { requiredText } from "../common/hook_protocol.ts";
import type { CaptureRequest, HostHooks, PromptRequest, SearchResult } from "../hooks.ts";
import { transcriptOf } from "./manifest.ts";
import { typedPrompt } from "./typed_prompt.ts";

/** A subagent's task is a prompt, so OpenCode attaches each file that it names with `@`. */
const MENTION = /(?<![\w`])@(\.?[^\s`,.]*(?:\.[^\s`,.]+)*)/g;

function readToolCall(payload: JsonObject): ToolCall {
  const [tool, cwd] = [requiredText(payload, "tool"), requiredText(payload, "directory")];
  const text = (key: string): string => requiredText(payload, "args", key);
  const folder = (key: string): string => resolve(cwd, textIn(valueAt(payload, "args", key)) ?? ".");
  // Some tools take `..` out of a path before they follow its links, and some do not. None expands a `~`.
  const accesses = (use: FileAccess["use"], paths: string[]): FileAccess[] =>
    paths.flatMap((path) => [...new Set([resolve(cwd, path), ...path.startsWith("/") ? [path] : []])])
      .map((path) => ({ use, path }));
  const files = (use: FileAccess["use"], paths: string[]): ToolCall => (
    { kind: "files", cwd, tool, accesses: accesses(use, paths) }
  );
  switch (tool) {
    case "bash":
      return { kind: "shell", cwd: folder("workdir"), command: text("command"), leavesSandbox: false };
    case "read":
    case "lsp":
      return files("read", [text("filePath")]);
    case "grep":
    case "glob":
    case "list":
      return files("read", [folder("path")]);
    case "edit":
    case "write":
      return files("write", [text("filePath")]);
    case "apply_patch":
      return files("write", patchedPaths(text("patchText")));
    case "task": {
      const named = [...text("prompt").matchAll(MENTION)].map(([, path]) => path!).filter(Boolean);
      const paths = named.map((path) => path.startsWith("~/") ? path : resolve(textIn(payload.worktree) ?? cwd, path));
      return { kind: "files", cwd, tool, accesses: paths.map((path) => ({ use: "read", path })) };
    }
    default:
      return tool.startsWith("mcp__") ? { kind: "outside tool", tool } : { kind: "other" };
  }
}

/** Both tools give absolute paths. `grep` puts each file's lines under its path, and a count above them all. */
function readSearchResult({ tool, output, directory }: JsonObject): SearchResult | undefined {
  if (typeof output !== "string") return undefined;
  const [list, note = ""] = output.split(/\n+(?=\(Results (?:are )?truncated.*$)/);
  const found = list!.split(/^(?=\/)/m).filter((text) => text.startsWith("/"));
  const pathOf = (text: string): string => tool === "grep" ? text.split(/:\n {2}Line /)[0]! : text.replace(/\n$/, "");
  return {
    cwd: String(directory),
    paths: found.map(pathOf),
    reply(hidden): JsonObject {
      const shown = found.filter((text) => !hidden.has(pathOf(text))).join("").trimEnd();
      const count = tool === "grep" ? `Found ${shown.match(/^ {2}Line /gm)?.length} matches\n` : "";
      return { output: shown ? `${count}${shown}\n\n${note}`.trimEnd() : "No files found" };
    },
  };
}

/** OpenCode's hook protocol. */
export default {
  sessionOf: ({ session }) => textIn(session),
  readToolCall,
  readSearchResult,
  refusalReply: ({ decision, reason }) => ({ [decision]: reason }),
  sandboxReply: (_, { home, grants, ask }) => ({ home, grants, ...ask && { ask } }),
  readStart: ({ directory, session, isResumed, forkedAfter, isHeadless }) => ({
    folder: textIn(directory),
    isHeadless: isHeadless === true,
    resumed: isResumed ? textIn(session) : undefined,
    ...typeof forkedAfter === "number" && { fork: { lastReplyAt: forkedAfter } },
  }),
  startReply: (context, banner) => ({ context, banner }),
  readPrompt: (payload): PromptRequest => ({
    session: requiredText(payload, "session"),
    prompt: typedPrompt(requiredText(payload, "prompt")).text,
    folder: textIn(payload.directory),
  }),
  promptReply: (context) => ({ context }),
  readCapture(payload): CaptureRequest {
    const session = requiredText(payload, "session");
    return { session, transcript: transcriptOf(session), isEnd: payload.isEnd === true };
  },
} satisfies HostHooks;
