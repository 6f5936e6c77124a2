/** Passes over material that the user does not want compiled. It stays in the home, and recall still finds it. @module */
import { UsageError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { addDays, dayOf } from "../../tasks/dates/days.ts";
import { parseTypedDay } from "../../tasks/dates/typed_day.ts";
import { transact, withKnowledgeLock } from "../transaction.ts";
import { endLease, newItemId, readLeases } from "./leases.ts";
import { resumeOffset } from "./pending.ts";
import { readProgress } from "./progress.ts";
import { dropProposals } from "./proposals.ts";
import { compileRecordPath, type Coverage, formatRecord } from "./records.ts";
import { readSource, sourceKey } from "./sources.ts";
import { pruneUndo, undoChange } from "./undo_data.ts";

/** What was passed over. */
export interface SkipResult {
  before?: string;
  /** How many sources had material before that day, and the item that `compile undo` takes to bring it back. */
  skipped?: number;
  item?: string;
  /** How many proposed tasks were dropped. */
  dropped?: number;
  /** How many sources are left to compile. */
  remaining: number;
}

async function skipBefore(home: Home, before: string): Promise<Omit<SkipResult, "remaining">> {
  const progress = await readProgress(home);
  const covered = progress.pending.filter(({ first }) => first && first < before).flatMap(({ path }): Coverage[] => {
    const done = progress.covered(path);
    // The withdrawal of a compiled turn is never skipped, or the page would keep what the user took back.
    const units = readSource(home, path).units
      .filter((unit) => unit.day && unit.day < before && !unit.corrects && resumeOffset(unit, done) !== undefined);
    return units.length > 0 ? [{ key: sourceKey(path), path, units: units.map(({ id }) => id) }] : [];
  });
  if (covered.length === 0) return { before, skipped: 0 };
  const item = newItemId();
  const record = formatRecord({ item, at: new Date().toISOString(), covered, pages: [], skipped: `before ${before}` });
  const changes = [{ path: compileRecordPath(item), after: record }];
  transact(home, [...changes, undoChange({ item, changes })]);
  pruneUndo(home);
  const keys = new Set(covered.map(({ key }) => key));
  for (const lease of readLeases(home)) if (lease.sources.some(({ key }) => keys.has(key))) endLease(home, lease.item);
  return { before, skipped: covered.length, item };
}

/** Marks all material from before a day as compiled, or drops proposed tasks, or both. */
export async function compileSkip(home: Home, given: { before?: string; proposals?: string[] }): Promise<SkipResult> {
  if (!given.before && !given.proposals?.length) {
    throw new UsageError("Give `before` with a day, or `proposals` with the ids of proposed tasks.");
  }
  const before = given.before && await parseTypedDay(given.before, now(home), "past");
  if (before && before > addDays(dayOf(now(home)), 1)) {
    throw new UsageError(`${before} is in the future. To skip everything so far, give "tomorrow".`);
  }
  return withKnowledgeLock(home, async () => ({
    ...before && await skipBefore(home, before),
    ...given.proposals?.length && { dropped: dropProposals(home, given.proposals) },
    remaining: (await readProgress(home)).pending.length,
  }));
}
