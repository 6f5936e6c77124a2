/** Reads Gemini's tool calls for the guard. @module */
import { resolve } from "path";
import { ifAccessible, realPath, stat } from "../../home/disk.ts";
import { type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import type { FileAccess, ToolCall } from "../../policy/guard/call.ts";
import { requiredText, workingDirectory } from "../common/hook_protocol.ts";
import { SERVER } from "../server_name.ts";
import { instructionsFor } from "./instructions.ts";
import { readingsOf } from "./path_readings.ts";
import { ENTRY } from "./stamp.ts";

/** The name of Gemini's shell tool. */
export const SHELL = "run_shell_command";

/** Gemini's file tools, each with what it does and the field that holds its path. */
export const FILE_TOOLS: ReadonlyMap<string, [use: FileAccess["use"], field: string]> = new Map([
  ["read_file", ["read", "file_path"]],
  ["list_directory", ["read", "dir_path"]],
  ["glob", ["read", "dir_path"]],
  ["grep_search", ["read", "dir_path"]],
  ["write_file", ["write", "file_path"]],
  ["replace", ["write", "file_path"]],
]);

/** The line after which a prompt holds the files that the user named with `@`. */
export const ATTACHMENTS = "--- Content from referenced files ---";

/** The name under which the guard judges those files. */
export const ATTACHING = "attach";

/** The files that Gemini has put in a prompt. A picture has no heading, and is named only in the user's words. */
function attachedPaths(prompt: string): string[] {
  const end = prompt.indexOf(ATTACHMENTS);
  if (end < 0) return [];
  const named = prompt.slice(0, end).matchAll(/(?<!\\)@((?:\\.|[^\s,;!?()[\]{}"'`])+)/g);
  const headed = prompt.slice(end).matchAll(/\nContent from @(.*):\n/g);
  return [...new Set([...named, ...headed].map(([, path]) => path!))].filter((path) => path.length < 4096);
}

/** Some accesses, and the reads of the instructions that Gemini loads for their paths and for these folders. */
function withInstructions(use: FileAccess["use"], paths: string[], folders: string[]): FileAccess[] {
  const reached = [...paths, ...folders].flatMap((path) => [path, ifAccessible(() => realPath(path)) ?? path]);
  const loaded = [...new Set(reached)].flatMap(instructionsFor);
  return [
    ...paths.map((path) => ({ use, path })),
    ...[...new Set(loaded)].map((path) => ({ use: "read" as const, path })),
  ];
}

/** The call in a BeforeTool payload, or the reads that Gemini has made for a BeforeAgent payload. */
export function readToolCall(payload: JsonObject, home: string): ToolCall {
  const cwd = workingDirectory(payload, home);
  if (payload.hook_event_name === "BeforeAgent") {
    const paths = attachedPaths(requiredText(payload, "prompt")).flatMap((path) => readingsOf(path, cwd));
    return { kind: "files", cwd, tool: ATTACHING, accesses: withInstructions("read", paths, [cwd]) };
  }
  const tool = requiredText(payload, "tool_name");
  const [server, name] = ["server_name", "tool_name"].map((key) => textIn(valueAt(payload, "mcp_context", key)));
  if (server) return server === SERVER ? { kind: "other" } : { kind: "outside tool", tool: `mcp__${server}__${name}` };
  const folder = textIn(valueAt(payload, "tool_input", "dir_path")) || ".";
  if (tool === SHELL) {
    const command = requiredText(payload, "tool_input", "command").replace(ENTRY, "");
    return { kind: "shell", cwd: resolve(cwd, folder), command, leavesSandbox: false };
  }
  const [use, field] = FILE_TOOLS.get(tool) ?? [];
  if (!use) return { kind: "other" };
  const path = field === "dir_path" ? folder : requiredText(payload, "tool_input", field!);
  return { kind: "files", cwd, tool, accesses: withInstructions(use, readingsOf(path, cwd), []) };
}

/**
 * The input that holds a call to the path that the guard judged. Otherwise `replace` would look for a missing file in
 * every folder, and `grep_search` would name files from several folders alike.
 */
export function pinnedPath(payload: JsonObject, home: string): JsonObject {
  const field = payload.tool_name === "replace" ? "file_path" : payload.tool_name === "grep_search" && "dir_path";
  if (!field) return {};
  const readings = readingsOf(textIn(valueAt(payload, "tool_input", field)) ?? "", workingDirectory(payload, home));
  return { [field]: readings.findLast((path) => ifAccessible(() => stat(path))) ?? readings.at(-1)! };
}

/** Whether a call writes Gemini's own notes on a project, which it gives every later session as instructions. */
export function writesOwnNotes(payload: JsonObject, home: string): boolean {
  const call = readToolCall(payload, home);
  return call.kind === "files" &&
    call.accesses.some(({ use, path }) => use === "write" && /\/\.gemini\/tmp\/[^/]+\/memory\//i.test(realPath(path)));
}
