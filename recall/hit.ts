/** Builds the hit that a search shows for a document. Each field is redacted before it is shortened. @module */
import type { Redact } from "../home/redaction/mod.ts";
import { clip, oneLine, untrusted } from "../home/text.ts";
import type { DocumentKind } from "./kinds.ts";
import { locatePassage } from "./passages.ts";
import type { LoadedDocument } from "./ranked_document.ts";
import { termsOf } from "./terms.ts";

/** A document that a search found. */
export interface Hit {
  kind: DocumentKind;
  /** The host's id for a session. For other documents, the `id` field or else the file's name. */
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

/** The weight of each query term and the snippet's maximum length. */
export interface SnippetOptions {
  weights: Map<string, number>;
  length: number;
}

const MAX_TITLE_LENGTH = 80;
const MAX_ID_LENGTH = 200;

/** The text for a match in the title: the start of the body, preceded by the title unless the body matches too. */
async function titleText({ passagesIn }: LoadedDocument, { weights }: SnippetOptions): Promise<string> {
  const [[names = ""], [opening = ""]] = await Promise.all([passagesIn(0), passagesIn(1)]);
  const isMatch = (text: string): boolean => termsOf(text).split(" ").some((term) => weights.has(term));
  const body = opening.replace(/^#+ .*/gm, "").trim();
  const name = names.split("\n").find(isMatch) ?? "";
  return (isMatch(body) ? body : [name, body].filter(Boolean).join(" ¶ ")) || names;
}

/** The passage that matched. A short one is followed by the next, so that a question is shown with its answer. */
async function passageText(
  loaded: LoadedDocument,
  section: number,
  piece: number,
  { length }: SnippetOptions,
): Promise<string> {
  const [own = "", next] = (await loaded.passagesIn(section)).slice(piece);
  if (own.length > length * 0.8) return own;
  if (next !== undefined) return own + next;
  const [reply] = loaded.document.kind === "session" ? await loaded.passagesIn(section + 1) : [];
  return reply ? `${own} ¶ ${reply}` : own;
}

/** The hit for a document, or `undefined` if the file has changed and no longer has the passage. */
export async function hitFor(
  loaded: LoadedDocument,
  redact: Redact,
  options: SnippetOptions,
): Promise<Hit | undefined> {
  const { document, path, entry, passage } = loaded;
  const { section, piece } = locatePassage(entry.shapes, passage);
  const { day, turn, role } = document.sections[section] ?? {};
  if (day === undefined) return undefined;
  const redactAndClip = async (text: string, limit: number): Promise<string> =>
    clip(oneLine(await redact(text)), limit);
  const text = await (role === "title" ? titleText(loaded, options) : passageText(loaded, section, piece, options));
  const snippet = snippetOf(text, options.weights, options.length);
  return {
    kind: document.kind,
    id: await redactAndClip(document.id, MAX_ID_LENGTH),
    path: await redact(path),
    date: day,
    title: await redactAndClip(document.title, MAX_TITLE_LENGTH),
    snippet: document.isUntrusted ? untrusted(snippet, "outside the home") : snippet,
    ...document.host && { host: await redactAndClip(document.host, MAX_TITLE_LENGTH) },
    ...turn !== undefined && { turn },
    ...document.isUntrusted && { untrusted: true },
  };
}

/** Matches a word. Chinese has no spaces, so a long run of it is matched 16 characters at a time. */
const WORD = /[!-~]{1,80}|\S{1,16}/gu;

/** The part of a redacted passage with the highest term weight, on one line of at most `length` characters. */
function snippetOf(passage: string, weights: Map<string, number>, length: number): string {
  const text = oneLine(passage);
  if (text.length <= length) return text;
  const found = [...text.matchAll(WORD)].flatMap(({ 0: piece, index }) =>
    termsOf(text.slice(index, index + piece.length + 1)).split(" ").filter((term) => weights.has(term))
      .map((term) => ({ term, start: index, end: index + piece.length }))
  );
  let best = { score: 0, start: 0, end: 0 };
  for (const { start } of found) {
    const inside = found.filter((other) => other.start >= start && other.end <= start + length * 0.8);
    const score = [...new Set(inside.map(({ term }) => term))].reduce((sum, term) => sum + weights.get(term)!, 0);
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
