/** Chooses what goes into one item. @module */
import type { Home } from "../../home/home.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { quote } from "../../sessions/format.ts";
import { clip, oneLine } from "../../home/text.ts";
import { type Pending, type Progress, resumeAt } from "./progress.ts";
import type { Coverage } from "./records.ts";
import { readSource, sourceKey } from "./sources.ts";

/** More sources than this in one item, and a model starts to pass some over. */
const MAX_SOURCES = { session: 12, note: 12, lesson: 40 };

/** What an item shows of one source. */
export interface Excerpt extends Coverage {
  kind: Pending["kind"];
  untrusted: boolean;
  /** Its units as markdown, each quoted under its label, so that no text can pass for another speaker. */
  text: string;
  /** The user's own words among them. */
  words: string;
  day?: string;
  /** Whether more of the source is left for a later item. */
  continues: boolean;
}

/** How many bytes a value takes in a tool's reply. */
export function replyBytes(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/** The longest start of a text whose quoted form fits, ending after a paragraph, line or word where one is near. */
function fittingLength(text: string, room: number): number {
  let end = Math.min(text.length, room);
  for (let bytes; (bytes = replyBytes(quote(text.slice(0, end)))) > room;) end = Math.floor(end * room / bytes);
  if (end === text.length) return end;
  const breaks = ["\n\n", "\n", ". ", " "].map((mark) => text.lastIndexOf(mark, end - mark.length) + mark.length);
  return breaks.find((at) => at > end * 0.7) ?? (/[\uD800-\uDBFF]/.test(text[end - 1]!) ? end - 1 : end);
}

async function excerpt(home: Home, path: string, covered: Set<string>, room: number, redact: Redact): Promise<Excerpt> {
  const { kind, untrusted, units } = readSource(home, path);
  const shown: Excerpt = {
    key: sourceKey(path),
    path,
    units: [],
    kind,
    untrusted,
    text: "",
    words: "",
    continues: false,
  };
  const whole = room;
  for (const unit of units) {
    if (resumeAt(unit, covered) === undefined) continue;
    const text = await redact(unit.text);
    const from = resumeAt({ ...unit, text }, covered)!;
    const label = `\n\n### ${clip(oneLine(await redact(unit.label)), 300)}${from > 0 ? " (continued)" : ""}\n`;
    room -= replyBytes(label);
    const to = room < 16 ? from : from + fittingLength(text.slice(from), room);
    shown.continues = to < text.length;
    // A unit that does not fit waits for the next item, unless that would leave this one mostly empty.
    if (shown.continues && room < whole / 2) break;
    const part = text.slice(from, to);
    shown.units.push(part === text ? unit.id : `${unit.id}:${from}:${to}:${text.length}`);
    shown.text += label + quote(part);
    if (unit.isUsers) shown.words += `${part}\n`;
    shown.day = unit.day ?? shown.day;
    room -= replyBytes(quote(part));
    if (shown.continues) break;
  }
  return shown;
}

/**
 * The next item's material, in about `room` bytes. Lessons go first and by themselves. Sessions and notes go oldest
 * first, as many as fit whole. Outside text goes alone.
 */
export async function nextBatch(
  home: Home,
  { pending, covered }: Pick<Progress, "pending" | "covered">,
  room: number,
  redact: Redact,
): Promise<Excerpt[]> {
  const lessons = pending.filter(({ kind }) => kind === "lesson");
  const batch: Excerpt[] = [];
  for (const { path, kind, untrusted } of lessons.length > 0 ? lessons : pending) {
    if (batch.some(({ key }) => untrusted || key === sourceKey(path))) continue;
    const next = await excerpt(home, path, covered(path), room, redact);
    if (batch.length > 0 && (next.continues || next.untrusted)) break;
    if (next.units.length === 0) continue;
    batch.push(next);
    room -= replyBytes(next.text) + 2 * replyBytes(path) + 80;
    if (next.untrusted || next.continues || batch.length >= MAX_SOURCES[kind]) break;
  }
  return batch;
}
