import { type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { timeOf } from "../common/messages.ts";

/** The copy is written in one burst. After a longer pause the rows are the fork's own. */
const BURST_MS = 1000;
/** These ids sort by the time at which they were made. */
const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/;

/**
 * Tells, of each row in order, whether it is a copy. A fork of a legacy rollout begins with its parent's rows under
 * new times, and keeps them when it is migrated. Read from its middle, a rollout has no copies.
 */
export function copiedRows(): (row: JsonObject) => boolean {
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
    const isParents = row.type === "session_meta"
      ? field("id") !== fork.id
      : UUID_V7.test(turn) || turn.startsWith("rollout-");
    fork = isOwn ? undefined : { id: fork.id, time, isCopying: fork.isCopying || isParents };
    return fork?.isCopying ?? false;
  };
}
