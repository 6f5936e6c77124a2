/** Reads Claude Code's transcripts, from version 1.0 on. @module */
import { isObject, type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { jsonlFiles } from "../common/jsonl.ts";
import { messageEvents, partsOf, textsOf, timeOf } from "../common/messages.ts";
import type { TranscriptEvent, TranscriptFormat, TranscriptHeader, WorkEvent } from "../transcript.ts";
import { CLAUDE } from "./manifest.ts";
import { promptEvents, skillName } from "./transcript_prompt.ts";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/;
const EDIT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
/** Tools that are not recorded as work, because they only read or keep the agent's own notes. */
const NOT_WORK = /^(?:Read|Glob|Grep|LS|ToolSearch|Todo\w+|Task[A-Z]\w+|BashOutput|\w+PlanMode)$/;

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

function rowEvents(row: JsonObject): TranscriptEvent[] {
  if (row.isSidechain === true) return [];
  const key = textIn(row.uuid);
  const { attachment, message } = row;
  if (row.type === "attachment" && isObject(attachment) && attachment.type === "queued_command") {
    return (attachment.commandMode ?? "prompt") === "prompt" ? promptEvents(attachment, attachment.prompt, key) : [];
  }
  if (!isMessage(row)) return [];
  const content = isObject(message) ? message.content : message ?? row.content;
  const parts = partsOf(content);
  if (row.type === "user") {
    const failures = parts.filter((part) => part.type === "tool_result" && part.is_error === true);
    return [
      ...failures.map((part) => ({ kind: "failed", call: textIn(part.tool_use_id) ?? "" } as const)),
      ...promptEvents(row, content, key),
    ];
  }
  if (row.isApiErrorMessage || row.isMeta || valueAt(message, "model") === "<synthetic>") return [];
  const work = parts.filter(({ type }) => type === "tool_use").flatMap((part) => {
    const event = toolUse(part);
    return event ? [{ ...event, call: textIn(part.id) }] : [];
  });
  return [...messageEvents("assistant", textsOf(content).join("\n\n"), key), ...work];
}

/** Claude Code's transcript format. */
export default {
  recognises: (row) => isMessage(row) || ("sessionId" in row && "type" in row),
  head: readHeader,
  reader: () => rowEvents,
  timeOf,
  ...jsonlFiles(CLAUDE, (name, depth, project) => {
    // A folder's name is the launch path with `-` for all but ASCII letters and digits. A long name is cut.
    const letters = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, "");
    return depth === 1 && letters(name).startsWith(letters(project.slice(0, 150)));
  }),
} satisfies TranscriptFormat;
