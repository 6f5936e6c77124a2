import { clip, oneLine } from "../home/text.ts";
import { shownTermsOf } from "./term_writer.ts";

/** Chinese has no spaces to cut at, so a long word is taken a few letters at a time. */
const PIECE = /[!-~]{1,80}|\S{1,16}/gu;

/** At most `length` characters of a redacted text, on one line: the stretch whose terms are worth the most. */
export function snippetOf(passage: string, worth: Map<string, number>, length: number): string {
  const text = oneLine(passage);
  if (text.length <= length) return text;
  const found = [...text.matchAll(PIECE)].flatMap(({ 0: piece, index }) =>
    shownTermsOf(text.slice(index, index + piece.length + 1)).split(" ").filter((term) => worth.has(term))
      .map((term) => ({ term, start: index, end: index + piece.length }))
  );
  let best = { score: 0, start: 0, end: 0 };
  for (const { start } of found) {
    const inside = found.filter((other) => other.start >= start && other.end <= start + length * 0.8);
    const score = [...new Set(inside.map(({ term }) => term))].reduce((sum, term) => sum + worth.get(term)!, 0);
    if (score > best.score || best.score === 0) best = { score, start, end: inside.at(-1)?.end ?? start };
  }
  const lead = Math.floor((length - (best.end - best.start)) / 3);
  const from = Math.min(best.start - lead, text.length - length + 1);
  if (from <= 0) return clip(text, length);
  const space = text.indexOf(" ", from - 1);
  return clip(
    `…${text.slice(space >= 0 && space < best.start ? space + 1 : from).replace(/^[\uDC00-\uDFFF]/, "")}`,
    length,
  );
}
