/** What a search shows of a document. Each field is redacted before any cut. @module */
import type { Redact } from "../home/redaction/mod.ts";
import { clip, oneLine, untrusted } from "../home/text.ts";
import type { Kind } from "./kinds.ts";
import { placeOf } from "./passages.ts";
import type { Reading } from "./ranked_document.ts";
import { termsOf } from "./terms.ts";

/** A document that a search found. */
export interface Hit {
  kind: Kind;
  /** For a session the host's id, for a task its id, and else the file's name. */
  id: string;
  path: string;
  /** The day of the passage, in the user's time zone. */
  date: string;
  title: string;
  snippet: string;
  host?: string;
  /** For a session, the index of the turn that matched, as `session_get` takes it. */
  turn?: number;
  /** Whether the text came from outside. The snippet is then wrapped in `<untrusted>`. */
  untrusted?: true;
}

/** What decides which part of a passage is shown. */
export interface Focus {
  worth: Map<string, number>;
  length: number;
}

const MAX_TITLE_LENGTH = 80;
const MAX_ID_LENGTH = 200;

/** A title that matched comes with the start of the body, less its headings, unless that has the words too. */
async function titleText({ passagesIn }: Reading, { worth }: Focus): Promise<string> {
  const [[names = ""], [opening = ""]] = await Promise.all([passagesIn(0), passagesIn(1)]);
  const isMatch = (text: string): boolean => termsOf(text).split(" ").some((term) => worth.has(term));
  const body = opening.replace(/^#+ .*/gm, "").trim();
  const name = names.split("\n").find(isMatch) ?? "";
  return (isMatch(body) ? body : [name, body].filter(Boolean).join(" ¶ ")) || names;
}

/** The passage that matched. A short one comes with the next, which for a question is the answer. */
async function passageText(reading: Reading, section: number, piece: number, { length }: Focus): Promise<string> {
  const [own = "", next] = (await reading.passagesIn(section)).slice(piece);
  if (own.length > length * 0.8) return own;
  if (next !== undefined) return own + next;
  const [reply] = reading.document.kind === "session" ? await reading.passagesIn(section + 1) : [];
  return reply ? `${own} ¶ ${reply}` : own;
}

/** The hit for a document, or `undefined` when its file has just lost the passage. */
export async function hitFor(reading: Reading, redact: Redact, focus: Focus): Promise<Hit | undefined> {
  const { document, path, entry, passage } = reading;
  const { section, piece } = placeOf(entry.shapes, passage);
  const { day, turn, role } = document.sections[section] ?? {};
  if (day === undefined) return undefined;
  const shown = async (text: string, limit: number): Promise<string> => clip(oneLine(await redact(text)), limit);
  const text = await (role === "title" ? titleText(reading, focus) : passageText(reading, section, piece, focus));
  const snippet = snippetOf(text, focus.worth, focus.length);
  return {
    kind: document.kind,
    id: await shown(document.id, MAX_ID_LENGTH),
    path: await redact(path),
    date: day,
    title: await shown(document.title, MAX_TITLE_LENGTH),
    snippet: document.isUntrusted ? untrusted(snippet, "outside the home") : snippet,
    ...document.host && { host: await shown(document.host, MAX_TITLE_LENGTH) },
    ...turn !== undefined && { turn },
    ...document.isUntrusted && { untrusted: true },
  };
}

/** Chinese has no spaces to cut at, so a long word is taken a few letters at a time. */
const PIECE = /[!-~]{1,80}|\S{1,16}/gu;

/** At most `length` characters of a redacted text, on one line: the stretch whose terms are worth the most. */
export function snippetOf(passage: string, worth: Map<string, number>, length: number): string {
  const text = oneLine(passage);
  if (text.length <= length) return text;
  const found = [...text.matchAll(PIECE)].flatMap(({ 0: piece, index }) =>
    termsOf(text.slice(index, index + piece.length + 1)).split(" ").filter((term) => worth.has(term))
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
