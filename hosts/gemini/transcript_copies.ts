/** Tells a user's prompts from the rows that Gemini writes in their form when it replaces a conversation. @module */
import type { JsonObject } from "../../home/json.ts";
import { timeOf } from "../common/messages.ts";
import type { TranscriptRecord } from "../transcript.ts";

/** No model answers this fast. */
const AT_ONCE_MS = 100;

/** Whether Gemini made up a reply, or copied it. One that came from a model has the model's name. */
export function isSyntheticReply({ type, content, model }: JsonObject): boolean {
  return type === "gemini" && Array.isArray(content) && model === undefined;
}

function isTimeUpdate({ $set }: JsonObject): boolean {
  return $set !== undefined && Object.keys($set ?? {}).join() === "lastUpdated";
}

/**
 * Marks with `isCopy` each user row that is a compaction's summary, or an earlier prompt written again under a new id.
 * Such a row is followed at once by a synthetic reply, or by the patch that removes the originals.
 */
export function* withCopiesMarked(lines: Iterable<TranscriptRecord>): Generator<TranscriptRecord> {
  let held: TranscriptRecord[] = [];
  for (const line of lines) {
    const row = line.row ?? {};
    if (row.type === "user" || (held.length > 0 && isTimeUpdate(row))) {
      held.push(line);
      continue;
    }
    for (const [at, earlier] of held.entries()) {
      const isCopy = isSyntheticReply(row)
        ? timeOf(row)! - timeOf(earlier.row!)! < AT_ONCE_MS
        : row.$patch !== undefined && held.slice(at).every(({ row }) => row!.type === "user");
      yield isCopy ? { ...earlier, row: { ...earlier.row, isCopy } } : earlier;
    }
    held = [];
    yield line;
  }
  yield* held;
}
