/** Finds the rewinds in Codex's rollouts. A legacy one records a rollback, and a paginated one is replaced. @module */
import { type JsonObject, textIn, valueAt } from "../../home/json.ts";
import type { TranscriptEvent, TranscriptHeader } from "../transcript.ts";

/**
 * A revert begins a file named `…-<session>_<new id>`. It takes over the ordinals from the cut on, so the rows of
 * earlier files that have those are undone. A revert to the very start names no base.
 */
export function undoneByRevert(meta: JsonObject, name: string): TranscriptHeader["undoes"] {
  const field = (...keys: string[]): unknown => valueAt(meta, "payload", ...keys);
  const base = field("history_base", "end_ordinal_exclusive");
  const isRevert = name.includes(`${textIn(valueAt(meta, "payload", "id"))}_`) || (base && !field("forked_from_id"));
  const cut = base ?? meta.ordinal;
  return isRevert && typeof cut === "number"
    ? ({ ordinal }) => typeof ordinal === "number" && ordinal >= cut
    : undefined;
}

/** Adds to a reader's events a `rewind` for each rollback, which drops the last prompts and their replies. */
export function withRollbacks(
  eventsOf: (row: JsonObject) => TranscriptEvent[],
): (row: JsonObject) => TranscriptEvent[] {
  /** For each prompt that stands, the number of the message before it. */
  const beforePrompts: number[] = [];
  let [last, messages] = [0, 0];
  return (row) => {
    const field = (...keys: string[]): unknown =>
      row.type === "event_msg" ? valueAt(row, "payload", ...keys) : undefined;
    if (field("type") === "thread_rolled_back") {
      const count = Number(field("num_turns"));
      if (!(count >= 1)) return [];
      const to = count > beforePrompts.length ? 0 : beforePrompts.at(-count)!;
      beforePrompts.splice(-count);
      return [{ kind: "rewind", to: last = to }];
    }
    if (field("type") === "user_message" || field("item", "type") === "UserMessage") beforePrompts.push(last);
    const events = eventsOf(row);
    for (const event of events) if ("text" in event) last = ++messages;
    return events;
  };
}
