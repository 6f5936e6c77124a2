/**
 * Finds the rewinds in a Claude Code transcript. Each row names its parent, and a rewind leaves no record of its own:
 * the next prompt just descends from an earlier row. Parallel tool calls, retries and progress rows branch too, but
 * only within one exchange, so only a prompt's ancestry is followed. Other rows count in the order of the file.
 * @module
 */
import { type JsonObject, textIn, valueAt } from "../../home/json.ts";
import { partsOf } from "../common/messages.ts";
import type { TranscriptEvent } from "../transcript.ts";

/** Where the conversation stood at a row: the number of its last message, and of the prompt that began its exchange. */
interface Place {
  message: number;
  prompt: number;
}

const START: Place = { message: 0, prompt: 0 };

function isPrompt(row: JsonObject): boolean {
  return row.type === "user" && !row.isMeta && !row.isCompactSummary &&
    !partsOf(valueAt(row, "message", "content")).some(({ type }) => type === "tool_result");
}

/** Adds `rewind` events to a reader's. */
export function withRewinds(eventsOf: (row: JsonObject) => TranscriptEvent[]): (row: JsonObject) => TranscriptEvent[] {
  /** A row that descends from one which this reader was not given has no place. */
  const places = new Map<string, Place | undefined>();
  let [now, messages, prompts, hasParents] = [START, 0, 0, false];

  function placeOfParent(row: JsonObject): Place | undefined {
    const parent = textIn(row.parentUuid);
    hasParents ||= parent !== undefined;
    if (parent) return places.get(parent);
    // A compaction has no parent either, nor has `/clear` in the versions that kept the file.
    const isRoot = row.parentUuid === null && hasParents && row.type !== "system" && !row.isMeta &&
      !row.isCompactSummary;
    return isRoot ? START : now;
  }

  return (row) => {
    const events = eventsOf(row);
    const id = row.isSidechain === true ? undefined : textIn(row.uuid);
    const spoken = events.filter((event) => "text" in event).length;
    // A row that the host writes again is where the file has got to.
    const parent = id === undefined || places.has(id) ? now : placeOfParent(row);
    const startsExchange = id !== undefined && isPrompt(row);
    if (startsExchange) {
      const from = parent?.prompt === now.prompt && spoken === 0 ? now : parent;
      if (from?.message !== now.message) events.unshift({ kind: "rewind", to: from?.message });
      now = { message: (from ?? now).message, prompt: ++prompts };
    }
    if (spoken > 0) now = { ...now, message: messages += spoken };
    const isInOrder = startsExchange || spoken > 0 || row.type === "assistant" ||
      (row.type === "user" && !row.isMeta) ||
      (row.type !== "attachment" && parent?.prompt === now.prompt);
    if (id) places.set(id, isInOrder ? now : parent);
    return events;
  };
}
