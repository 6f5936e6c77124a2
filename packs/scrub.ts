/** Takes a secret that was sent out of the reply, however the other side has encoded it. @module */
import { REDACTED, replaceSpans, type Span } from "../home/redaction/span.ts";

/** A secret is looked for in pieces of this length, so that an echo that was cut short is found too. */
const PIECE = 16;

const ALSO_WRITTEN: Record<string, string> = {
  " ": "\\+",
  "+": "[- ]",
  "/": "_",
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

/** One ASCII character as itself, or escaped for a URL, JSON or HTML. */
function anySpelling(character: string): string {
  const code = character.charCodeAt(0);
  const hex = code.toString(16).padStart(2, "0");
  const plain = /\w/.test(character) ? character : `\\\\{0,7}\\x${hex}`;
  const escapes = [`%(?:25){0,3}${hex}`, `\\\\{1,4}(?:u00|x)${hex}`, `&#0{0,4}${code};`, `&#x0{0,4}${hex};`];
  return `(?:${[...escapes, ALSO_WRITTEN[character] ?? [], plain].flat().join("|")})`;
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

/** Makes a function that replaces these ASCII secrets: plain, escaped, in base64 or in hex, and in either case. */
export function scrubber(secrets: string[]): (text: string) => string {
  const patterns = secrets.flatMap((secret) => {
    const bytes = new TextEncoder().encode(secret);
    const encoded = [...inBase64(bytes), bytes.toHex()].filter((text) => text.length >= 4);
    return [secret, ...encoded].flatMap(pieces);
  }).map((piece) => new RegExp([...piece].map(anySpelling).join("(?:\\r?\\n)?"), "gi"));
  const spans = (text: string): Span[] =>
    patterns.flatMap((pattern) =>
      [...text.matchAll(pattern)].map(({ 0: found, index }): Span => [index, index + found.length])
    );
  return (text) => replaceSpans(text, spans(text), REDACTED);
}
