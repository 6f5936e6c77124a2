/** Chooses the material for one compile item. @module */
import { jsonBytes } from "../../home/byte_budget.ts";
import type { Home } from "../../home/home.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, compareText, oneLine } from "../../home/text.ts";
import { quote } from "../../sessions/format.ts";
import { type DigestEntry, digestEntry, groupUnits, sharesHeading } from "./digest.ts";
import { pendingParts, resumeOffset } from "./pending.ts";
import type { CompileProgress, PendingSource } from "./progress.ts";
import { MAX_SOURCES, MIN_SHARE, sourceOverhead } from "./queue.ts";
import type { Coverage } from "./records.ts";
import { openSource, sourceKey, type SourceUnit } from "./sources.ts";

/** What an item shows of one source. */
export interface SourceExcerpt extends Coverage {
  kind: PendingSource["kind"];
  untrusted: boolean;
  /** The units as markdown. Each is quoted under its label, so that no text can pose as another speaker. */
  text: string;
  /** What is shown of the units that the user wrote. A lesson's quote is checked against it. */
  words: string;
  day?: string;
  /** The times of its first and last unit. A note that was edited after it was compiled has no last. */
  since?: string;
  until?: string;
  /** Whether more of the source is left for a later item. */
  continues: boolean;
}

/** The furthest offset up to which an entry fits in `room` bytes once quoted. */
function fittingEnd(entry: DigestEntry, from: number, room: number): number {
  const fits = (to: number): boolean => jsonBytes(quote(entry.show(from, to))) <= room;
  if (fits(entry.length)) return entry.length;
  // A cut can hold any number of characters, so `largestFit`, which counts a byte for each, would stop short.
  let [low, high] = [from, entry.length];
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low === from ? from : entry.breakNear(from, low);
}

/** As much of a source as fits in `room` bytes. Only the first source of an item is split inside a unit. */
async function readExcerpt(
  home: Home,
  path: string,
  covered: Set<string>,
  { room, isFirst }: { room: number; isFirst: boolean },
  redact: Redact,
): Promise<SourceExcerpt> {
  const { kind, untrusted, parts } = openSource(home, path);
  const excerpt: SourceExcerpt = {
    key: sourceKey(path),
    path,
    units: [],
    kind,
    untrusted,
    text: "",
    words: "",
    continues: false,
  };
  const [initialRoom, said] = [room, new Map<string, number>()];
  let labelledDay: string | undefined;
  let previous: SourceUnit | undefined;
  const left = parts.length > 1 ? pendingParts(home, path, parts, covered).map(({ at }) => parts[at]!) : parts;
  // The iterator reads a part only when the loop gets to it.
  const groups = left.values().flatMap(({ units }) =>
    groupUnits(units().filter((unit) => resumeOffset(unit, covered) !== undefined))
  );
  for (const stored of groups) {
    const group = await Promise.all(stored.map(async (unit) => ({ ...unit, text: await redact(unit.text) })));
    const [unit, entry] = [group[0]!, digestEntry(group, said)];
    const from = unit.part === "work" ? 0 : resumeOffset(unit, covered)!;
    const name = (labelledDay === unit.day && unit.shortLabel) || clip(oneLine(await redact(unit.label)), 300);
    const notes = [from > 0 && "continued", entry.turn !== undefined && `turn ${entry.turn}`];
    const label = sharesHeading(previous, unit, entry)
      ? "\n"
      : `\n\n### ${name}${notes.some(Boolean) ? ` (${notes.filter(Boolean).join(", ")})` : ""}\n`;
    const isEmpty = entry.show(from, entry.length).trim() === "";
    const to = isEmpty ? entry.length : fittingEnd(entry, from, room - jsonBytes(label));
    excerpt.continues = to < entry.length;
    // A unit that does not fit waits for the next item, unless that would leave this one mostly empty.
    if (excerpt.continues && (!isFirst || to === from || room < initialRoom / 2)) break;
    const isWhole = from === 0 && !excerpt.continues;
    excerpt.units.push(...group.map(({ id }) => isWhole ? id : `${id}:${from}:${to}:${entry.length}`));
    excerpt.day = unit.day ?? excerpt.day;
    excerpt.since ??= unit.time;
    excerpt.until = kind === "note" && from === 0 && covered.size > 0 ? undefined : unit.edited ?? unit.time;
    if (isEmpty) continue;
    const shown = entry.show(from, to);
    excerpt.text += label + quote(shown);
    previous = unit;
    if (unit.isFromUser) excerpt.words += `${shown}\n`;
    if (unit.part !== "work" && unit.part !== "report") labelledDay = unit.day;
    room -= jsonBytes(label) + jsonBytes(quote(shown));
    if (excerpt.continues) break;
  }
  return excerpt;
}

/**
 * The next item's material, in about `room` bytes, taken from the front of `queue` and shown oldest first. Lessons get
 * an item of their own, and so does each untrusted note.
 */
export async function nextBatch(
  home: Home,
  queue: PendingSource[],
  covered: CompileProgress["covered"],
  room: number,
  redact: Redact,
): Promise<SourceExcerpt[]> {
  const batch: SourceExcerpt[] = [];
  const fullRoom = room;
  for (const { path, kind, untrusted } of queue) {
    if (batch[0] && (batch[0].kind === "lesson") !== (kind === "lesson")) break;
    if (batch.some(({ key }) => untrusted || key === sourceKey(path))) continue;
    const isFirst = batch.length === 0;
    const next = await readExcerpt(home, path, covered(path), { room, isFirst }, redact);
    if (!isFirst && (next.untrusted || (next.continues && (room < fullRoom * MIN_SHARE || next.text === "")))) break;
    if (next.units.length === 0) continue;
    batch.push(next);
    room -= jsonBytes(next.text) + sourceOverhead(path);
    if (next.untrusted || next.continues || batch.length >= MAX_SOURCES[kind]) break;
  }
  return batch.sort(({ since: a = "" }, { since: b = "" }) => compareText(a, b));
}
