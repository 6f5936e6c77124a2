/** Takes a secret that was sent out of the reply, however the other side has encoded it. @module */
import { REDACTED, replaceSpans, type Span } from "../home/redaction/span.ts";

/** A secret is looked for in pieces of this length, so that an echo that was cut short is found too. */
const PIECE = 16;

/** An encoding shorter than this would be found in any text. */
const SHORTEST = 4;

/** How many layers of escaping are undone, as for a URL in JSON in HTML. */
const LAYERS = 4;

const ESCAPE = /(?:%|\\u00|\\x)([\da-f]{2})|&#x0{0,4}([\da-f]{2});|&#0{0,4}(\d{2,3});|&(amp|lt|gt|quot|apos);/gi;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** A rewritten text, with the stretch of the original that each of its characters came from. */
interface Traced {
  text: string;
  starts: Uint32Array;
  ends: Uint32Array;
}

/** Replaces each match with one character or none. */
function rewrite(from: Traced, pattern: RegExp, replace: (match: RegExpExecArray) => string): Traced {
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

/** A text with its escapes undone and its spelling evened out, so that all ways to write a secret come out alike. */
function evened(text: string): Traced {
  const starts = new Uint32Array(text.length).map((_, at) => at);
  let traced: Traced = { text, starts, ends: starts.map((at) => at + 1) };
  for (let layer = 0, before; layer < LAYERS && traced.text !== before; layer++) {
    before = traced.text;
    traced = rewrite(traced, ESCAPE, unescaped);
  }
  traced = rewrite(traced, /[\\\r\n]+/g, () => "");
  // Forms write a space as `+`, and base64 for URLs has `-` and `_`. U+0130 is the one letter that grows in lower case.
  return { ...traced, text: traced.text.replace(/[- \u0130]/g, "+").replaceAll("_", "/").toLowerCase() };
}

/** The characters of base64 that depend on these bytes alone, at each of the three places where they can start. */
function inBase64(bytes: Uint8Array): string[] {
  return [0, 1, 2].map((shift) =>
    new Uint8Array([...new Uint8Array(shift), ...bytes]).toBase64()
      .slice(Math.ceil(shift * 4 / 3), Math.floor((shift + bytes.length) * 4 / 3))
  );
}

function pieces(text: string): string[] {
  const starts = Array.from({ length: Math.ceil(text.length / PIECE) }, (_, index) => index * PIECE);
  return starts.map((start) => text.slice(0, start + PIECE).slice(-PIECE));
}

function places(text: string, piece: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, at + piece.length)) {
    spans.push([at, at + piece.length]);
  }
  return spans;
}

/** Makes a function that replaces these ASCII secrets: plain, escaped, in base64 or in hex, and in either case. */
export function scrubber(secrets: string[]): (text: string) => string {
  if (secrets.length === 0) return (text) => text;
  const encoded = secrets.flatMap((secret) => {
    const bytes = new TextEncoder().encode(secret);
    return [secret, ...inBase64(bytes), bytes.toHex()];
  }).map((spelling) => evened(spelling).text).filter(({ length }) => length >= SHORTEST).flatMap(pieces);
  return (text) => {
    const { text: even, starts, ends } = evened(text);
    const found = encoded.flatMap((piece) => places(even, piece)).map((
      [from, to],
    ): Span => [starts[from]!, ends[to - 1]!]);
    // As it is, too: a `%` before it would be read as an escape together with its first characters.
    return replaceSpans(text, found.concat(secrets.flatMap(pieces).flatMap((piece) => places(text, piece))), REDACTED);
  };
}
