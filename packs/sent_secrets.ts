/** Redacts a secret that a response echoes, even if the server has encoded it. @module */
import { REDACTED, replaceSpans, type Span } from "../home/redaction/span.ts";

/** A secret is looked for in pieces of this length, so that an echo that was cut short is found too. */
const PIECE_LENGTH = 16;

/** An encoding shorter than this would be found in any text. */
const MIN_LENGTH = 4;

/** How many layers of escaping are undone, as for a URL in JSON in HTML. */
const MAX_ESCAPE_LAYERS = 4;

const ESCAPE = /(?:%|\\u00|\\x)([\da-f]{2})|&#x0{0,4}([\da-f]{2});|&#0{0,4}(\d{2,3});|&(amp|lt|gt|quot|apos);/gi;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** A rewritten text, with the range in the original that each of its characters came from. */
interface MappedText {
  text: string;
  starts: Uint32Array;
  ends: Uint32Array;
}

/** Replaces each match with one character or none. */
function rewrite(from: MappedText, pattern: RegExp, replace: (match: RegExpExecArray) => string): MappedText {
  const [starts, ends] = [from.starts.slice(), from.ends.slice()];
  let [text, done] = ["", 0];
  const keepUntil = (index: number): void => {
    starts.copyWithin(text.length, done, index);
    ends.copyWithin(text.length, done, index);
    text += from.text.slice(done, index);
  };
  for (const match of from.text.matchAll(pattern)) {
    keepUntil(match.index);
    done = match.index + match[0].length;
    [starts[text.length], ends[text.length]] = [from.starts[match.index]!, from.ends[done - 1]!];
    text += replace(match);
  }
  keepUntil(from.text.length);
  return { text, starts, ends };
}

function unescaped([, byte, hex, decimal, entity]: RegExpExecArray): string {
  return entity ? ENTITIES[entity.toLowerCase()]! : String.fromCharCode(Number(decimal ?? `0x${byte ?? hex}`));
}

/** Decodes escapes and folds case and punctuation, so that different spellings of a secret compare equal. */
function normalise(text: string): MappedText {
  const starts = new Uint32Array(text.length).map((_, at) => at);
  let mapped: MappedText = { text, starts, ends: starts.map((at) => at + 1) };
  for (let layer = 0, before; layer < MAX_ESCAPE_LAYERS && mapped.text !== before; layer++) {
    before = mapped.text;
    mapped = rewrite(mapped, ESCAPE, unescaped);
  }
  mapped = rewrite(mapped, /[\\\r\n]+/g, () => "");
  // Forms write a space as `+`, and base64 for URLs has `-` and `_`. U+0130 is the one letter that grows in lower case.
  return { ...mapped, text: mapped.text.replace(/[- \u0130]/g, "+").replaceAll("_", "/").toLowerCase() };
}

/** The base64 characters that depend only on these bytes, for each of the three possible alignments. */
function base64Forms(bytes: Uint8Array): string[] {
  return [0, 1, 2].map((shift) =>
    new Uint8Array([...new Uint8Array(shift), ...bytes]).toBase64()
      .slice(Math.ceil(shift * 4 / 3), Math.floor((shift + bytes.length) * 4 / 3))
  );
}

function pieces(text: string): string[] {
  const starts = Array.from({ length: Math.ceil(text.length / PIECE_LENGTH) }, (_, index) => index * PIECE_LENGTH);
  return starts.map((start) => text.slice(0, start + PIECE_LENGTH).slice(-PIECE_LENGTH));
}

function spansOf(text: string, piece: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + piece.length)) {
    spans.push([at, at + piece.length]);
  }
  return spans;
}

/** Makes a function that redacts these ASCII secrets, whether plain, escaped, base64 or hex, in either case. */
export function sentSecretRedactor(secrets: string[]): (text: string) => string {
  if (secrets.length === 0) return (text) => text;
  const encoded = secrets.flatMap((secret) => {
    const bytes = new TextEncoder().encode(secret);
    return [secret, ...base64Forms(bytes), bytes.toHex()];
  }).map((spelling) => normalise(spelling).text).filter(({ length }) => length >= MIN_LENGTH).flatMap(pieces);
  return (text) => {
    const { text: normalised, starts, ends } = normalise(text);
    const found = encoded.flatMap((piece) => spansOf(normalised, piece))
      .map(([from, to]): Span => [starts[from]!, ends[to - 1]!]);
    // Search the raw text too: a `%` just before a secret would decode as an escape with its first characters.
    return replaceSpans(text, found.concat(secrets.flatMap(pieces).flatMap((piece) => spansOf(text, piece))), REDACTED);
  };
}
