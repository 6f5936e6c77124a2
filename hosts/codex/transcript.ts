/** Reads Codex's transcripts ("rollouts"): paginated, legacy, and the earliest, with no row envelopes. @module */
import { isObject, type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { jsonlFiles } from "../common/jsonl.ts";
import { messageEvents, partsOf, textsOf, timeOf } from "../common/messages.ts";
import type { TranscriptEvent, TranscriptFormat, TranscriptHeader, TranscriptMessage } from "../transcript.ts";
import { CODEX } from "./manifest.ts";
import { copiedRowDetector } from "./transcript_fork.ts";
import { workEvents } from "./transcript_work.ts";

const ENVELOPES = ["session_meta", "event_msg", "response_item", "turn_context"];
const SPEAKERS = new Map<unknown, TranscriptMessage["kind"]>([
  ["UserMessage", "user"],
  ["AgentMessage", "assistant"],
  ["user_message", "user"],
  ["agent_message", "assistant"],
]);
const INJECTED =
  /^\s*(?:<(?:user_instructions|environment_context|skill|turn_aborted|hook_prompt|user_shell_command|user_action|subagent_notification)[ >]|# AGENTS\.md instructions for )/;
const AFTER_EDITOR_CONTEXT = "\n## My request for Codex:\n";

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
    }
    const [text = ""] = item.type === "message" ? textsOf(item.content) : [];
    found.cwd = textIn(item.cwd) ?? /^<environment_context>[^]*?<cwd>(.+)<\/cwd>/.exec(text)?.[1];
    if (found.cwd || item.role === "assistant" || SPEAKERS.get(item.type) === "assistant") break;
  }
  return { ...found, id: found.id ?? /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/.exec(name)?.[0] };
}

function messageOfItem(kind: TranscriptMessage["kind"], item: JsonObject, mayBeInjected: boolean): TranscriptMessage[] {
  const content = item.content ?? item.message ?? item.text;
  if (kind === "assistant") return messageEvents(kind, textsOf(content).join("\n\n"));
  const text = textsOf(content).filter((part) => !(mayBeInjected && INJECTED.test(part))).join("\n\n");
  const request = /^\s*# (?:Context from my IDE|Files mentioned)/.test(text) ? text.indexOf(AFTER_EDITOR_CONTEXT) : -1;
  const hasImage = partsOf(content).some(({ type }) => /image/i.test(textIn(type) ?? ""));
  return messageEvents(
    kind,
    request >= 0 ? text.slice(request + AFTER_EDITOR_CONTEXT.length) : text || (hasImage ? "[image]" : ""),
  );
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

function rowEvents(row: JsonObject, usesTurnEvents: boolean): TranscriptEvent[] {
  if (!["event_msg", "response_item", itemOf(row).type].includes(row.type)) return [];
  const item = itemOf(row);
  const speaker = row.type === "event_msg" ? SPEAKERS.get(item.type) : undefined;
  if (speaker) return messageOfItem(speaker, item, item.type === "user_message");
  if (item.type !== "message") return workEvents(item);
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
    const isCopy = copiedRowDetector();
    return (row) => isCopy(row) ? [] : rowEvents(row, usesTurnEvents);
  },
  timeOf,
  ...jsonlFiles(CODEX, (_, depth) => depth <= 3),
} satisfies TranscriptFormat;
