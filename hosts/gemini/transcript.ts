/** Reads Gemini CLI's transcripts: a header, then messages and the rows that change them. @module */
import { type Json, type JsonObject, textIn } from "../../home/json.ts";
import { memoryEvents, messageEvents, partsOf, timeOf } from "../common/messages.ts";
import { MEMORY_TAG, type TranscriptEvent, type TranscriptFormat, type TranscriptHeader } from "../transcript.ts";
import { ATTACHMENTS } from "./tool_calls.ts";
import { isSyntheticReply } from "./transcript_copies.ts";
import { TRANSCRIPT_FILES } from "./transcript_files.ts";
import { toolCallsOf, workEvents } from "./transcript_work.ts";

/** The starts of the messages that Gemini writes in the user's name. */
const INJECTED =
  /^\s*(<(session_context|state_snapshot|system_note)>|System: (Please continue|Potential loop)|Here is (the user's|a summary of changes in the user's) editor context|This is the Gemini CLI\. We are setting up)/;

/** How Gemini tells the model of a command that the user ran with `!`. */
const TYPED_COMMAND = /^I ran the following shell command:\n```sh\n([^]*?)\n```\n\nThis produced the following result:/;

/** Gemini escapes every `<` in what a hook adds. */
const HOOK_CONTEXT = /<hook_context>[^<]*<\/hook_context>/g;

const MEMORY = new RegExp(`<${MEMORY_TAG} [^]*?</${MEMORY_TAG}>`, "g");

/** The texts of a message, without the model's thoughts. */
export function textsIn(content: Json | undefined): string[] {
  return partsOf(content).filter(({ thought }) => !thought).flatMap(({ text }) => textIn(text) ?? []);
}

/** The user's own words in a user row, which are empty if it has none. */
export function promptOf({ content, displayContent }: JsonObject): string {
  if (partsOf(content).some(({ functionResponse }) => functionResponse)) return "";
  const texts = textsIn(displayContent ?? content).map((text) => text.replace(HOOK_CONTEXT, ""));
  return texts.filter((text) => !INJECTED.test(text)).join("\n").split(ATTACHMENTS)[0]!.trim();
}

function promptEvents(row: JsonObject): TranscriptEvent[] {
  const [prompt, key] = [promptOf(row), textIn(row.id)];
  const typed = TYPED_COMMAND.exec(prompt)?.[1];
  if (typed) return [{ kind: "typed", subject: typed, call: key }];
  const added = textsIn(row.content).flatMap((text) => text.match(HOOK_CONTEXT) ?? []).join("\n");
  const memory = added.replaceAll("&lt;", "<").replaceAll("&gt;", ">").match(MEMORY) ?? [];
  return prompt ? [...messageEvents("user", prompt, key), ...memoryEvents(memory)] : [];
}

function readHeader(rows: Iterable<JsonObject>): TranscriptHeader {
  const [first = {}] = rows;
  return {
    id: textIn(first.sessionId),
    cwd: textIn(first.cwd),
    created: timeOf({ timestamp: first.startTime ?? first.timestamp ?? null }),
    isSubagent: first.kind === "subagent",
  };
}

function reader(): (row: JsonObject) => TranscriptEvent[] {
  /** The ids of the messages whose text has been given, and of the calls that have ended. */
  const given = new Set<Json | undefined>();
  /** The number of the message before each prompt, by the prompt's id and by its text. */
  const [beforeId, beforeText] = [new Map<Json | undefined, number>(), new Map<string, number>()];
  /** The ids of the messages that are no prompts. */
  const replies = new Set<Json | undefined>();
  let [count, last] = [0, 0];

  function messageEventsOf(row: JsonObject): TranscriptEvent[] {
    if (row.type === "user") {
      if (given.has(row.id)) return [];
      given.add(row.id);
      const prompt = promptOf(row);
      if (!prompt) replies.add(row.id);
      else beforeId.set(row.id, row.isCopy ? beforeText.get(prompt) ?? last : last);
      if (row.isCopy) return [];
      beforeText.set(prompt, last);
      return promptEvents(row);
    }
    replies.add(row.id);
    if (row.type !== "gemini" || isSyntheticReply(row)) return [];
    const said = given.has(row.id) ? [] : messageEvents("assistant", textsIn(row.content).join(""), textIn(row.id));
    if (said.length > 0) given.add(row.id);
    const calls = toolCallsOf(row).filter(({ id }) => !given.has(id));
    for (const { id, result } of calls) if (result) given.add(id);
    return [...said, ...calls.flatMap(workEvents)];
  }

  return (row) => {
    if (row.$rewindTo !== undefined) {
      // Gemini also rewinds to take back a tool call that the user has declined, which undoes no turn.
      if (replies.has(row.$rewindTo)) return [];
      const to = beforeId.get(row.$rewindTo);
      last = to ?? last;
      return [{ kind: "rewind", to }];
    }
    // A `$set` or `$patch` row changes only what the model sees, and not what was said.
    if (row.id === undefined) return [];
    const events = messageEventsOf(row);
    for (const event of events) if ("text" in event) last = ++count;
    return events;
  };
}

/** Gemini CLI's transcript format. */
export default {
  recognises: (row) => typeof row.sessionId === "string" && typeof row.projectHash === "string",
  head: readHeader,
  reader,
  timeOf,
  ...TRANSCRIPT_FILES,
} satisfies TranscriptFormat;
