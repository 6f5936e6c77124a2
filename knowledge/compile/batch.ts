/** Chooses the material for one compile item. @module */
import { jsonBytes, largestFit } from "../../home/byte_budget.ts";
import type { Home } from "../../home/home.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { quote } from "../../sessions/format.ts";
import { type CompileProgress, type PendingSource, resumeOffset } from "./progress.ts";
import type { Coverage } from "./records.ts";
import { readSource, sourceKey } from "./sources.ts";

/** With more sources than this in one item, a model starts to overlook some. */
const MAX_SOURCES = { session: 12, note: 12, lesson: 40 };

/** What an item shows of one source. */
export interface SourceExcerpt extends Coverage {
  kind: PendingSource["kind"];
  untrusted: boolean;
  /** The units as markdown. Each is quoted under its label, so that no text can pose as another speaker. */
  text: string;
  /** The text of the units that the user wrote. A lesson's quote is checked against it. */
  words: string;
  day?: string;
  /** Whether more of the source is left for a later item. */
  continues: boolean;
}

/**
 * How many characters of a text fit in `room` bytes once quoted. The cut moves back to the end of a paragraph, line,
 * sentence or word when one is near, and never splits a character.
 */
function fittingLength(text: string, room: number): number {
  const end = largestFit(text.length, room, (length) => quote(text.slice(0, length)));
  if (end === text.length) return end;
  const breaks = ["\n\n", "\n", ". ", " "].map((mark) => text.lastIndexOf(mark, end - mark.length) + mark.length);
  return breaks.find((at) => at > end * 0.7) ?? (/[\uD800-\uDBFF]/.test(text[end - 1]!) ? end - 1 : end);
}

async function readExcerpt(
  home: Home,
  path: string,
  covered: Set<string>,
  room: number,
  redact: Redact,
): Promise<SourceExcerpt> {
  const { kind, untrusted, units } = readSource(home, path);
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
  const initialRoom = room;
  for (const unit of units) {
    if (resumeOffset(unit, covered) === undefined) continue;
    const text = await redact(unit.text);
    const from = resumeOffset({ ...unit, text }, covered)!;
    const label = `\n\n### ${clip(oneLine(await redact(unit.label)), 300)}${from > 0 ? " (continued)" : ""}\n`;
    room -= jsonBytes(label);
    const to = room < 16 ? from : from + fittingLength(text.slice(from), room);
    excerpt.continues = to < text.length;
    // A unit that does not fit waits for the next item, unless that would leave this one mostly empty.
    if (excerpt.continues && room < initialRoom / 2) break;
    const part = text.slice(from, to);
    excerpt.units.push(part === text ? unit.id : `${unit.id}:${from}:${to}:${text.length}`);
    excerpt.text += label + quote(part);
    if (unit.isFromUser) excerpt.words += `${part}\n`;
    excerpt.day = unit.day ?? excerpt.day;
    room -= jsonBytes(quote(part));
    if (excerpt.continues) break;
  }
  return excerpt;
}

/**
 * The next item's material, in about `room` bytes. Pending lessons come first, in an item of their own. Sessions and
 * notes follow, oldest first, as many as fit whole. An untrusted note always gets an item to itself.
 */
export async function nextBatch(
  home: Home,
  { pending, covered }: Pick<CompileProgress, "pending" | "covered">,
  room: number,
  redact: Redact,
): Promise<SourceExcerpt[]> {
  const lessons = pending.filter(({ kind }) => kind === "lesson");
  const batch: SourceExcerpt[] = [];
  for (const { path, kind, untrusted } of lessons.length > 0 ? lessons : pending) {
    if (batch.some(({ key }) => untrusted || key === sourceKey(path))) continue;
    const next = await readExcerpt(home, path, covered(path), room, redact);
    if (batch.length > 0 && (next.continues || next.untrusted)) break;
    if (next.units.length === 0) continue;
    batch.push(next);
    room -= jsonBytes(next.text) + 2 * jsonBytes(path) + 80;
    if (next.untrusted || next.continues || batch.length >= MAX_SOURCES[kind]) break;
  }
  return batch;
}
