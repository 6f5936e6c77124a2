/** Reads the tool calls in a message of Gemini's. @module */
import { isObject, type JsonObject, parseJson, textIn, valueAt } from "../../home/json.ts";
import { dialogEvents, partsOf, questionText, reportEvents } from "../common/messages.ts";
import { SERVER } from "../server_name.ts";
import type { TranscriptEvent } from "../transcript.ts";
import { ENTRY } from "./stamp.ts";
import { FILE_TOOLS, SHELL } from "./tool_calls.ts";

/** The tools that only keep the screen or the model's own notes up to date. */
const UNRECORDED = /^(update_topic|write_todos|tracker_\w+|(enter|exit)_plan_mode|get_internal_docs)$/;

/** The tools that read files in earlier versions. */
const OLDER_READERS = ["read_many_files", "search_file_content"];

/** A message's tool calls. Gemini writes the message again whenever one of them makes progress. */
export function toolCallsOf(row: JsonObject): JsonObject[] {
  return Array.isArray(row.toolCalls) ? row.toolCalls.filter(isObject) : [];
}

/** What a call returned to the model, without what Gemini puts around it. */
function outputOf({ result }: JsonObject): string {
  const responses = partsOf(result).map((part) => valueAt(part, "functionResponse", "response"));
  return responses.flatMap((response) => textIn(valueAt(response, "output")) ?? []).join("\n")
    .replace(/\n?<\/?untrusted_context[^>]*>\n?|\n*\[System\] Tool input parameters were modified.*/g, "");
}

/** Whether a call has ended badly. A command's exit status is only in its output. */
export function hasFailed(call: JsonObject): boolean {
  return call.status === "error" || call.status === "cancelled" ||
    (call.name === SHELL && /^Exit Code: [1-9]/m.test(outputOf(call)));
}

function answerEvents(call: JsonObject): TranscriptEvent[] {
  const answers = valueAt(parseJson(outputOf(call)), "answers");
  return partsOf(valueAt(call, "args", "questions")).flatMap((question, index) => {
    const answer = textIn(valueAt(answers, `${index}`));
    return answer ? dialogEvents(questionText(question), answer, `${call.id} ${index}`) : [];
  });
}

function stepsOf(toolCall: JsonObject, call: string | undefined): TranscriptEvent[] {
  const name = textIn(toolCall.name) ?? "";
  const given = (key: string): string => textIn(valueAt(toolCall, "args", key)) ?? "";
  const [use] = FILE_TOOLS.get(name) ?? [];
  if (name === SHELL) return [{ kind: "ran", subject: given("command").replace(ENTRY, ""), call }];
  if (use === "write") return [{ kind: "changed", subject: given("file_path"), call }];
  if (use === "read" || OLDER_READERS.includes(name)) return [{ kind: "read" }];
  if (name === "activate_skill") return [{ kind: "skill", subject: given("name"), call }];
  if (name === "ask_user") return answerEvents(toolCall);
  if (name === "" || UNRECORDED.test(name)) return [];
  const own = name.startsWith(`mcp_${SERVER}_`) && name.slice(`mcp_${SERVER}_`.length);
  const used: TranscriptEvent = { kind: "used", subject: own || name, call, isOwn: Boolean(own) };
  if (name !== "invoke_agent") return [used];
  const result = outputOf(toolCall).split("\nResult:\n").slice(1).join("\nResult:\n");
  return [used, ...reportEvents(textIn(valueAt(parseJson(result), "response")) ?? result, call)];
}

/** The events of a tool call in its present state. */
export function workEvents(toolCall: JsonObject): TranscriptEvent[] {
  const [call, output] = [textIn(toolCall.id), outputOf(toolCall)];
  return [
    ...stepsOf(toolCall, call),
    ...call && hasFailed(toolCall) ? [{ kind: "failed", call } as const] : [],
    ...call && output ? [{ kind: "output", call, parts: [output] } satisfies TranscriptEvent] : [],
  ];
}
