/** Reads Codex's transcripts ("rollouts"): paginated, legacy, and the earliest, with no row envelopes. @module */
import { dirname } from "path";
import { isObject, type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { jsonlFiles, jsonlFilesIn } from "../common/jsonl.ts";
import { memoryEvents, messageEvents, textsOf, timeOf } from "../common/messages.ts";
import { transcriptFolders } from "../manifest.ts";
import type { TranscriptEvent, TranscriptFormat, TranscriptHeader, TranscriptMessage } from "../transcript.ts";
import { CODEX } from "./manifest.ts";
import { sessionName } from "./session_names.ts";
import { dialogReader } from "./transcript_dialog.ts";
import { copiedRowDetector } from "./transcript_fork.ts";
import { promptEvents } from "./transcript_prompt.ts";
import { undoneByRevert, withRollbacks } from "./transcript_rewind.ts";
import { subagentReports, workEvents } from "./transcript_work.ts";

const ENVELOPES = ["session_meta", "event_msg", "response_item", "turn_context"];
const SPEAKERS = new Map<unknown, TranscriptMessage["kind"]>([
  ["UserMessage", "user"],
  ["AgentMessage", "assistant"],
  ["Plan", "assistant"],
  ["user_message", "user"],
  ["agent_message", "assistant"],
]);

/** The item inside a row's envelopes. */
function itemOf(row: JsonObject): JsonObject {
  const payload = isObject(row.payload) ? row.payload : row;
  return payload.type === "item_completed" && isObject(payload.item) ? payload.item : payload;
}

function readHeader(rows: Iterable<JsonObject>, name: string): TranscriptHeader {
  const found: TranscriptHeader = { isSubagent: false };
  for (const row of rows) {
    const item = itemOf(row);
    found.created ??= timeOf(item) ?? timeOf(row);
    if (row.type === "session_meta" || row.type === undefined) {
      found.id ??= textIn(item.id) ?? textIn(item.session_id);
      found.isSubagent ||= item.thread_source === "subagent" || valueAt(item, "source", "subagent") !== undefined;
      if (textIn(item.forked_from_id)) found.parent ??= textIn(item.forked_from_id);
      found.undoes ??= undoneByRevert(row, name);
    }
    const [text = ""] = item.type === "message" ? textsOf(item.content) : [];
    found.cwd = textIn(item.cwd) ?? /^<environment_context>[^]*?<cwd>(.+)<\/cwd>/.exec(text)?.[1];
    if (found.cwd || item.role === "assistant" || SPEAKERS.get(item.type) === "assistant") break;
  }
  return { ...found, id: found.id ?? /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(name)?.[0] };
}

function messageOfItem(kind: TranscriptMessage["kind"], item: JsonObject, mayBeInjected: boolean): TranscriptEvent[] {
  const content = item.content ?? item.message ?? item.text;
  return kind === "user" ? promptEvents(content, mayBeInjected) : messageEvents(kind, textsOf(content).join("\n\n"));
}

/**
 * Whether a rollout records its turns in `event_msg` rows. The model's `message` items repeat those turns, mixed with
 * injected context and summaries, so they are read only when it does not.
 */
function hasTurnEvents(rows: Iterable<JsonObject>): boolean {
  let [hasEvents, hasReply] = [false, false];
  for (const row of rows) {
    const item = itemOf(row);
    if (row.type === "event_msg" && SPEAKERS.has(item.type)) return true;
    hasEvents ||= row.type === "event_msg" || item.history_mode !== undefined;
    hasReply ||= item.type === "message" && item.role === "assistant";
  }
  return hasEvents && !hasReply;
}

function rowEvents(
  row: JsonObject,
  usesTurnEvents: boolean,
  dialogEvents: (item: JsonObject) => TranscriptEvent[],
): TranscriptEvent[] {
  if (!["event_msg", "response_item", itemOf(row).type].includes(row.type)) return [];
  const item = itemOf(row);
  const speaker = row.type === "event_msg" ? SPEAKERS.get(item.type) : undefined;
  if (speaker) return messageOfItem(speaker, item, item.type === "user_message");
  const said = [...dialogEvents(item), ...subagentReports(item)];
  if (said.length > 0) return said;
  if (item.type !== "message") return workEvents(item);
  if (item.role === "developer") return memoryEvents(textsOf(item.content));
  const skill = item.role === "user" && /^<skill>\s*<name>(?:[^<:]*:)?([^<]+)/.exec(textsOf(item.content)[0] ?? "");
  if (skill) return [{ kind: "skill", subject: skill[1]! }];
  return !usesTurnEvents && (item.role === "user" || item.role === "assistant")
    ? messageOfItem(item.role, item, true)
    : [];
}

/** Codex's transcript format. */
export default {
  recognises: (row) =>
    ENVELOPES.some((type) => type === row.type) || "record_type" in row || (row.type === "message" && "role" in row),
  head: readHeader,
  reader(rows): (row: JsonObject) => TranscriptEvent[] {
    const usesTurnEvents = hasTurnEvents(rows);
    const [isCopy, dialogEvents] = [copiedRowDetector(), dialogReader()];
    const eventsOf = withRollbacks((row) => rowEvents(row, usesTurnEvents, dialogEvents));
    return (row) => isCopy(row) ? [] : eventsOf(row);
  },
  timeOf,
  filesOf(session, path): string[] {
    // An imported rollout may be in a copy of Codex's folders, which are named for year, month and day.
    const folders = new Set([...transcriptFolders(CODEX), dirname(path).replace(/\/\d{4}\/\d\d\/\d\d$/, "")]);
    return [...folders].flatMap((folder) => jsonlFilesIn(folder, (name) => /^\d+$/.test(name)).paths)
      .filter((other) => other !== path && other.includes(session));
  },
  titleOf: sessionName,
  ...jsonlFiles(CODEX, (_, depth) => depth <= 3),
} satisfies TranscriptFormat;
