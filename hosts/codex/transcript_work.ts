/** Reads the work in a rollout: finished items in current versions, calls and outputs in older ones. @module */
import { isObject, type Json, type JsonObject, parseJson, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { patchedPaths } from "../../policy/guard/patch.ts";
import { reportEvents, tagContent, textsOf } from "../common/messages.ts";
import { SERVER } from "../server_name.ts";
import type { TranscriptEvent, WorkEvent } from "../transcript.ts";

const SHELL_TOOLS = ["shell", "shell_command", "exec_command", "container.exec"];
/** Tools that do not count as work. They only wait, plan, ask or look, or wrap calls that have their own rows. */
const NOT_WORK =
  /^(?:exec|wait|wait_agent|close_agent|write_stdin|update_plan|request_user_input|view_image|tool_search)$/;
const FAILED_OUTPUT =
  /^(?:Exit code: -?[1-9]|(?:Chunk ID|Wall time).*\n(?:Wall time.*\n)?Process exited with code -?[1-9]|(?:exec_command|apply_patch)[\w ]* failed|failed |exec command rejected|patch rejected)/;

function commandLine(command: Json | undefined): string {
  if (!Array.isArray(command)) return textIn(command) ?? "";
  const words = command.flatMap((word) => textIn(word) ?? []);
  return words.length === 3 && /^-l?c$/.test(words[1]!) ? words[2]! : words.join(" ");
}

/** The value in a field that holds JSON as text, or `undefined` when that is damaged. */
export function parseIfText(text: Json | undefined): Json | undefined {
  return typeof text === "string" ? parseJson(text) : text;
}

function patchEvents(patch: string): WorkEvent[] {
  return patchedPaths(patch).map((subject) => ({ kind: "changed", subject }));
}

function mcpCall(server: string, tool: string): WorkEvent {
  return server === SERVER
    ? { kind: "used", subject: tool, isOwn: true }
    : { kind: "used", subject: `${server}.${tool}` };
}

function callEvents({ name, namespace, input, action, arguments: given }: JsonObject): WorkEvent[] {
  const tool = textIn(name) ?? "shell";
  const fields = action ?? parseIfText(given ?? input);
  if (tool === "apply_patch") return patchEvents(textIn(valueAt(fields, "input")) ?? textIn(input) ?? "");
  if (SHELL_TOOLS.includes(tool)) {
    const subject = commandLine(valueAt(fields, "cmd") ?? valueAt(fields, "command"));
    return subject.startsWith("apply_patch") ? patchEvents(subject) : [{ kind: "ran", subject }];
  }
  const [, server, inner] = /^(?:mcp__)?(.+?)_{2,4}(.+)$/.exec(textIn(namespace) ? `${namespace}__${tool}` : tool) ??
    [];
  if (server && inner) return [mcpCall(server, inner)];
  return NOT_WORK.test(tool) ? [] : [{ kind: "used", subject: tool }];
}

function finishedItemEvents(item: JsonObject): WorkEvent[] {
  if (item.type === "CommandExecution") {
    return [{ kind: item.source === "user_shell" ? "typed" : "ran", subject: commandLine(item.command) }];
  }
  if (item.type === "McpToolCall") return [mcpCall(textIn(item.server) ?? "", textIn(item.tool) ?? "")];
  const files = item.type === "FileChange" && isObject(item.changes) ? Object.keys(item.changes) : [];
  return files.map((subject) => ({ kind: "changed", subject }));
}

function outputFailed(output: Json | undefined): boolean {
  const text = textsOf(output)[0] ?? "";
  return text.startsWith('{"output"')
    ? Boolean(valueAt(parseIfText(text), "metadata", "exit_code"))
    : FAILED_OUTPUT.test(text);
}

/** The work events in a row's payload or a finished item. */
export function workEvents(item: JsonObject): TranscriptEvent[] {
  const call = textIn(item.call_id) ?? textIn(item.id) ?? "";
  const type = textIn(item.type) ?? "";
  const work = /^(?:function|custom_tool|local_shell)_call$/.test(type) ? callEvents(item) : finishedItemEvents(item);
  const hasFailed = type.endsWith("_call_output")
    ? outputFailed(item.output)
    : item.status === "failed" || item.status === "declined" || item.success === false || Boolean(item.exit_code);
  const parts = textsOf(item.output ?? item.aggregated_output ?? valueAt(item.result, "content"));
  return [
    ...work.map((event) => ({ ...event, call })),
    ...hasFailed ? [{ kind: "failed", call } as const] : [],
    ...parts.length > 0 ? [{ kind: "output", call, parts } as const] : [],
  ];
}

/** The subagents' final reports in an item: the end of a wait, a notice to the parent, or a message between agents. */
export function subagentReports(item: JsonObject): TranscriptEvent[] {
  const states = item.agents_states ?? item.statuses;
  if (isObject(states)) {
    return Object.entries(states).flatMap(([agent, state]) => reportEvents(textIn(valueAt(state, "completed")), agent));
  }
  const [text = ""] = item.role === "user" || item.type === "agent_message" ? textsOf(item.content) : [];
  if (text.startsWith("<subagent_notification>")) {
    const notice = parseIfText(tagContent(text, "subagent_notification"));
    const agent = textIn(valueAt(notice, "agent_path") ?? valueAt(notice, "agent_id"));
    return reportEvents(textIn(valueAt(notice, "status", "completed")), agent);
  }
  const report = item.type === "agent_message" && /^Message Type: FINAL_ANSWER\n[^]*?\nPayload:\n([^]*)/.exec(text);
  return report ? reportEvents(report[1], textIn(item.author)) : [];
}
