/** Builds the hit that a search shows for a document. Each field is redacted before it is shortened. @module */
import type { Redact } from "../home/redaction/mod.ts";
import { clip, oneLine, untrusted } from "../home/text.ts";
import type { DocumentKind } from "./kinds.ts";
import { locatePassage, roleAt } from "./passages.ts";
import type { LoadedDocument } from "./ranked_document.ts";
import { bestPassages, TITLE_WORD_WEIGHT } from "./score.ts";
import { plainTermsOf, termsOf } from "./terms.ts";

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
  /** Whether the snippet is a replaced line or a retired lesson. It then starts with `Out of date:`. */
  outdated?: true;
}

/** The weight of each query term and the snippet's maximum length. */
export interface SnippetOptions {
  weights: Map<string, number>;
  length: number;
}

const MAX_TITLE_LENGTH = 80;
const MAX_ID_LENGTH = 200;

const termsIn = (text: string): string[] => termsOf(text).split(" ");

/** Matches a body's first paragraph, unless that is a list or a heading. */
const OPENING = /^\s*(?![-*+#|>]|\d+[.)] )\S.*(?:\n(?![-*+#|]).+)*/;
const PASSAGES_READ = 4;

/**
 * The snippet of a body's passage. A page's opening paragraph often only lists what the page covers, so if the question's
 * words are also further down, both places are shown.
 */
async function bodySnippet(loaded: LoadedDocument, body: string, options: SnippetOptions): Promise<string> {
  const { entry: { shapes, kind }, matches, passage, focus } = loaded;
  const whole = snippetOf(body, options, focus);
  const isStart = locatePassage(shapes, passage).piece === 0 && roleAt(shapes, passage) === "text";
  const opening = isStart && kind !== "note" && OPENING.exec(body)?.[0];
  if (!opening || heaviestSpan(opening, options).score === 0 || (focus && !opening.includes(focus))) return whole;
  const details = [body.slice(opening.length)];
  for (const other of bestPassages(shapes, matches, PASSAGES_READ)) {
    const { section, piece } = locatePassage(shapes, other);
    if (other > passage && roleAt(shapes, other) === "text") {
      details.push(await passageText(loaded, section, piece, options));
    }
  }
  const [best] = details.map((text) => ({ text: oneLine(text), ...heaviestSpan(oneLine(text), options) }))
    .sort((a, b) => b.score - a.score);
  if (best!.score === 0 || whole.includes(best!.text.slice(best!.start, best!.end + options.length / 4))) return whole;
  const start = snippetOf(opening, { ...options, length: Math.floor(options.length / 2) }, focus);
  return `${start} ¶ ${snippetOf(best!.text, { ...options, length: options.length - start.length - 3 })}`;
}

/**
 * The snippet of a file that is not a session. It is always from the body, where the facts are. A title or field that
 * has a word of the question which that passage lacks goes before it.
 */
async function fileSnippet(loaded: LoadedDocument, passage: string, options: SnippetOptions): Promise<string> {
  const { passagesIn, document: { sections } } = loaded;
  const [names, fields] = [(await passagesIn(0)).join(""), (await passagesIn(sections.length - 1)).join("")];
  const body = passage.replace(/^\s*# .*/, "");
  const [inTitle, inBody] = [termsIn(names), termsIn(body)];
  const addsWord = (line: string): boolean =>
    plainTermsOf(line).split(" ").some((term) => options.weights.has(term) && !inBody.includes(term));
  const line = `${names}\n${fields}`.split("\n").find(addsWord);
  const head = line ? snippetOf(line, { ...options, length: Math.floor(options.length / 3) }) : "";
  const weights = new Map(
    [...options.weights].map(([term, weight]) => [term, weight * (inTitle.includes(term) ? TITLE_WORD_WEIGHT : 1)]),
  );
  const text = await bodySnippet(loaded, body, { weights, length: options.length - (head ? head.length + 3 : 0) });
  return [head, text].filter(Boolean).join(" ¶ ") || snippetOf(names, options);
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
  const { document, path, entry, passage, offset } = loaded;
  const { section, piece } = locatePassage(entry.shapes, passage);
  const { day, turn, role } = document.sections[section] ?? {};
  if (day === undefined) return undefined;
  const redactAndClip = async (text: string, limit: number): Promise<string> =>
    clip(oneLine(await redact(text)), limit);
  const label = role === "outdated" ? "Out of date: " : "";
  const room = { ...options, length: options.length - label.length };
  const text = await passageText(loaded, section, piece, room);
  const focus = loaded.focus ?? (offset ? text.slice(offset, offset + room.length / 2) : undefined);
  const snippet = label +
    (document.kind === "session" ? snippetOf(text, room, focus) : await fileSnippet({ ...loaded, focus }, text, room));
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
    ...label && { outdated: true },
  };
}

/** Matches a word. Chinese has no spaces, so a long run of it is matched 16 characters at a time. */
const WORD = /[!-~]{1,80}|\S{1,16}/gu;

/** Where in a text the terms with the highest weight lie close together. */
function heaviestSpan(
  text: string,
  { weights, length }: SnippetOptions,
): { start: number; end: number; score: number } {
  const found = [...text.matchAll(WORD)].flatMap(({ 0: piece, index }) =>
    termsIn(text.slice(index, index + piece.length + 1)).filter((term) => weights.has(term))
      .map((term) => ({ term, start: index, end: index + piece.length }))
  );
  let best = { score: 0, start: 0, end: 0 };
  for (const { start } of found) {
    const inside = found.filter((other) => other.start >= start && other.end <= start + length * 0.8);
    const score = [...new Set(inside.map(({ term }) => term))].reduce((sum, term) => sum + weights.get(term)!, 0);
    if (score > best.score || best.score === 0) best = { score, start, end: inside.at(-1)?.end ?? start };
  }
  return best;
}

/** The part of a redacted passage around `focus`, or else around the best terms, on one line that fits the length. */
export function snippetOf(passage: string, options: SnippetOptions, focus = ""): string {
  const [text, sentence, { length }] = [oneLine(passage), oneLine(focus), options];
  if (text.length <= length) return text;
  const start = sentence && sentence.length < length ? text.indexOf(sentence) : -1;
  const best = start < 0 ? heaviestSpan(text, options) : { start, end: start + sentence.length };
  const lead = Math.floor((length - (best.end - best.start)) / 3);
  const from = Math.min(best.start - lead, text.length - length + 1);
  if (from <= 0) return clip(text, length);
  const space = text.indexOf(" ", from - 1);
  return clip(
    `…${text.slice(space >= 0 && space < best.start ? space + 1 : from).replace(/^[\uDC00-\uDFFF]/, "")}`,
    length,
  );
}
