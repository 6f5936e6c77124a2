/** Reads Claude Code's transcripts, from version 1.0 on. @module */
import { isObject, type Json, type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { jsonlFiles } from "../common/jsonl.ts";
import { memoryEvents, messageEvents, partsOf, reportEvents, textsOf, timeOf } from "../common/messages.ts";
import type { TranscriptEvent, TranscriptFormat, TranscriptHeader, WorkEvent } from "../transcript.ts";
import { CLAUDE } from "./manifest.ts";
import { DialogReader } from "./transcript_dialog.ts";
import { notificationEvents, promptEvents, skillName } from "./transcript_prompt.ts";
import { withRewinds } from "./transcript_rewind.ts";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const EDIT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
const READ_TOOLS = ["Read", "Glob", "Grep", "LS", "BashOutput"];
/** Tools that are not recorded as work, because they only keep the agent's own notes or are stored as turns. */
const NOT_WORK = /^(?:ToolSearch|Todo\w+|Task[A-Z]\w+|\w+PlanMode|AskUserQuestion)$/;

function isMessage({ type }: JsonObject): boolean {
  return type === "user" || type === "assistant";
}

function readHeader(rows: Iterable<JsonObject>, name: string): TranscriptHeader {
  // Version 1 resumed into a new file whose first rows kept the old id, so the id in the file's name is preferred.
  const found: TranscriptHeader = { id: UUID.test(name) ? name : undefined, isSubagent: false };
  for (const row of rows) {
    found.created ??= timeOf(row);
    found.cwd ??= textIn(row.cwd);
    if (!isMessage(row)) continue;
    found.id ??= textIn(row.sessionId) ?? textIn(row.session_id);
    found.isSubagent = row.isSidechain === true;
    // In versions without `agentId`, subagents had no files of their own, and their rows could start the parent's.
    if (!found.isSubagent || row.agentId) break;
  }
  return found;
}

function toolUse({ name, input }: JsonObject): WorkEvent | undefined {
  const tool = textIn(name) ?? "";
  const argument = (key: string): string => textIn(valueAt(input, key)) ?? "";
  if (tool === "Bash") return { kind: "ran", subject: argument("command") };
  if (tool === "Skill") return { kind: "skill", subject: skillName(argument("skill") || argument("command")) };
  if (EDIT_TOOLS.includes(tool)) {
    return { kind: "changed", subject: argument("file_path") || argument("notebook_path") };
  }
  const own = /^mcp__(?:plugin_agent-kevin_)?kevin__(\w+)$/.exec(tool)?.[1];
  if (own) return { kind: "used", subject: own, isOwn: true };
  return NOT_WORK.test(tool) ? undefined : { kind: "used", subject: tool.replace(/^mcp__/, "").replace("__", ".") };
}

function callEvents(call: JsonObject): TranscriptEvent[] {
  if (READ_TOOLS.some((tool) => tool === call.name)) return [{ kind: "read" }];
  const work = toolUse(call);
  return work ? [{ ...work, call: textIn(call.id) }] : [];
}

function resultEvents({ tool_use_id, is_error, content }: JsonObject, details: Json | undefined): TranscriptEvent[] {
  const call = textIn(tool_use_id) ?? "";
  if (is_error === true) return [{ kind: "failed", call }];
  if (isObject(details) && ("totalToolUseCount" in details || (details.agentId && details.status === "completed"))) {
    return reportEvents(textsOf(details.content).join("\n\n"), textIn(details.agentId) ?? call);
  }
  // The model may also fetch a background subagent's report itself.
  const task = valueAt(details, "task");
  if (isObject(task) && task.task_type === "local_agent" && task.status === "completed") {
    return reportEvents(textIn(task.result) ?? textIn(task.output), textIn(task.task_id));
  }
  return [{ kind: "output", call, parts: textsOf(content) }];
}

function rowEvents(row: JsonObject, dialogs: DialogReader): TranscriptEvent[] {
  if (row.isSidechain === true) return [];
  const key = textIn(row.uuid);
  const { attachment, message } = row;
  if (row.type === "custom-title") return [{ kind: "title", title: textIn(row.customTitle) ?? "" }];
  if (row.type === "attachment" && isObject(attachment) && attachment.type === "queued_command") {
    const prompt = (attachment.commandMode ?? "prompt") === "prompt" &&
      promptEvents(attachment, attachment.prompt, key);
    return prompt && prompt.length > 0 ? prompt : notificationEvents(attachment.prompt);
  }
  if (isObject(attachment) && attachment.type === "hook_additional_context") {
    return memoryEvents([attachment.content].flat().flatMap((text) => textIn(text) ?? []));
  }
  if (!isMessage(row)) return [];
  const content = isObject(message) ? message.content : message ?? row.content;
  const parts = partsOf(content);
  if (row.type === "user") {
    const results = parts.filter(({ type }) => type === "tool_result");
    const prompt = promptEvents(row, content, key);
    if (results.length === 0 && prompt.length > 0) dialogs.reset();
    return [
      ...results.flatMap((result) => [...resultEvents(result, row.toolUseResult), ...dialogs.onResult(result, row)]),
      ...prompt.length > 0 ? prompt : notificationEvents(content),
    ];
  }
  if (row.isApiErrorMessage || row.isMeta || valueAt(message, "model") === "<synthetic>") return [];
  const calls = parts.filter(({ type }) => type === "tool_use");
  return [
    ...messageEvents("assistant", textsOf(content).join("\n\n"), key),
    ...calls.flatMap((call) => [...callEvents(call), ...dialogs.onCall(call, row)]),
  ];
}

/** Claude Code's transcript format. */
export default {
  // Another host's messages have a `type` too, and their content at the top level.
  recognises: (row) => (isMessage(row) || ("sessionId" in row && "type" in row)) && !Array.isArray(row.content),
  head: readHeader,
  reader(): (row: JsonObject) => TranscriptEvent[] {
    const dialogs = new DialogReader();
    return withRewinds((row) => rowEvents(row, dialogs));
  },
  timeOf,
  ...jsonlFiles(CLAUDE, (name, depth, project) => {
    // A folder's name is the launch path with `-` for all but ASCII letters and digits. A long name is cut.
    const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
    return depth === 1 && letters(name).startsWith(letters(project.slice(0, 150)));
  }),
} satisfies TranscriptFormat;
