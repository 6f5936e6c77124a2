/** Keeps older material from overriding what was compiled from newer. @module */
import { KevinError } from "../../home/error.ts";
import { clip } from "../../home/text.ts";
import { dayIn, factOf, lineFingerprint, type ParsedPage } from "../pages/page.ts";
import type { Lease } from "./leases.ts";
import type { CompileRecord } from "./records.ts";

/** A shorter line may be true twice, of different things. */
const MIN_REVIVED_LENGTH = 12;

/** Whether a time is certainly before another. Each is a day, or a day and a minute. */
function isBefore(time: string, other: string): boolean {
  const length = Math.min(time.length, other.length);
  return time.slice(0, length) < other.slice(0, length);
}

/** For each line that an item wrote in a page, by fingerprint, the earliest time that its fact can date from. */
function lineTimes(records: CompileRecord[], path: string): Map<string, string> {
  const times = new Map<string, string>();
  for (const { covered, pages } of records) {
    for (const { lines, from, since } of pages.filter((page) => page.path === path)) {
      // A record from 0.1.0 has no time, but the paths of its sources have their days.
      const days = covered.filter(({ key }) => from.includes(key)).map((it) => /\d{4}-\d\d-\d\d/.exec(it.path)?.[0]);
      const time = since ?? days.sort()[0] ?? "";
      for (const line of lines) if (time >= (times.get(line) ?? "")) times.set(line, time);
    }
  }
  return times;
}

/** One change to a page, as far as the age of its facts goes. */
export interface DatedChange {
  path: string;
  current: ParsedPage;
  /** The facts that it takes out, and the lines that it adds. */
  replaced: string[];
  added: string[];
  /** The sources that it draws on, and whether the model named them. */
  cited: Lease["sources"];
  isCitedByName: boolean;
}

/**
 * Refuses a change that takes out a line which is newer than its sources, or brings back one that was replaced after
 * them. `records` are those that wrote in the page. A line that none of them wrote dates from the page's `updated`.
 */
export function refuseOlderFacts(change: DatedChange, records: () => CompileRecord[]): void {
  const { path, current, replaced, added, cited, isCitedByName } = change;
  const ends = cited.map(({ until, day }) => until ?? day).sort();
  const [earliest, latest] = [ends[0]!, ends.at(-1)!];
  const times = replaced.length > 0 ? lineTimes(records(), path) : undefined;
  const addedFacts = new Set(added.map(factOf).filter(({ length }) => length >= MIN_REVIVED_LENGTH));
  const conflicts = [
    ...replaced.map((fact) => {
      const time = times!.get(lineFingerprint(fact)) ?? dayIn(current.fields.updated) ?? "";
      return { fact, time, says: "dates from", advice: "Leave it as it is" };
    }),
    ...current.history.filter((line) => addedFacts.has(factOf(line))).map((line) => (
      { fact: factOf(line), time: /[\d-]{10}/.exec(line)![0], says: "was replaced on", advice: "Leave it out" }
    )),
  ];
  const faults = conflicts.flatMap(({ fact, time, says, advice }) => {
    const start = `"${clip(fact, 80)}" ${says} ${time.replace("T", " ")}, later than`;
    if (isBefore(latest, time)) return [`${start} this material. ${advice}`];
    if (isCitedByName || !isBefore(earliest, time)) return [];
    return [`${start} some of this material. Give the change its \`sources\`, or ${advice.toLowerCase()}`];
  });
  if (faults.length > 0) throw new KevinError(faults.slice(0, 5).join("; "));
}
