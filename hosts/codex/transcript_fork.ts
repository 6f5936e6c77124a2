import { type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { timeOf } from "../common/messages.ts";

/** Codex writes the copied rows in one burst. After a longer pause than this, the rows are the fork's own. */
const BURST_MS = 1000;
/** Version 7 UUIDs sort by creation time. */
const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/;

/**
 * Makes a function that takes each row in order and says whether it was copied from a parent. A fork of a legacy
 * rollout starts with its parent's rows under new timestamps, and keeps them when it is migrated. If the first row
 * given is not the file's first, no row counts as copied.
 */
export function copiedRowDetector(): (row: JsonObject) => boolean {
  let fork: { id: string; time: number; isCopying: boolean } | undefined;
  let isFirst = true;
  return (row) => {
    const field = (key: string): string => textIn(valueAt(row, "payload", key)) ?? "";
    if (isFirst && field("forked_from_id")) fork = { id: field("id"), time: timeOf(row) ?? 0, isCopying: false };
    isFirst = false;
    if (!fork) return false;
    const time = timeOf(row) ?? fork.time;
    const turn = field("type") === "task_started" ? field("turn_id") : "";
    const isOwn = time - fork.time > BURST_MS || (UUID_V7.test(turn) && turn > fork.id);
    const isFromParent = row.type === "session_meta"
      ? field("id") !== fork.id
      : UUID_V7.test(turn) || turn.startsWith("rollout-");
    fork = isOwn ? undefined : { id: fork.id, time, isCopying: fork.isCopying || isFromParent };
    return fork?.isCopying ?? false;
  };
}
