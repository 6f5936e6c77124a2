/** Prepares outside text for the model: redacts it, cuts it to size and marks it as untrusted. @module */
import { largestFit } from "../home/byte_budget.ts";
import { KevinError } from "../home/error.ts";
import type { Home } from "../home/home.ts";
import { loadRedactor, type Redact } from "../home/redaction/mod.ts";
import { readSecrets } from "../home/secrets.ts";
import { untrusted } from "../home/text.ts";
import type { BodyText } from "./request.ts";
import { sentSecretRedactor } from "./sent_secrets.ts";

/** The most bytes that a chunk takes in a reply's JSON. */
const CHUNK_BYTES = 32_000;

/** This many characters are dropped next to a cut, because redaction would not recognise half of a secret. */
const CUT_MARGIN = 16_384;

/** The part of a long text that fits in one reply. */
export interface TextChunk {
  content: string;
  /** Where the chunk starts, and the length of the whole text, both in characters. */
  offset: number;
  length: number;
  /** Where the next chunk starts, if there is one. */
  next_offset?: number;
}

/** Reads a stored secret for use in a header. The errors never include its value. */
export function headerSecret(home: Home, name: string): string {
  const value = readSecrets(home).get(name)?.trim();
  const remedy = `The user can run \`kevin secret set ${name}\` in a terminal.`;
  if (!value) throw new KevinError(`No secret named ${name} is stored. ${remedy}`);
  if (/[^ -~]/.test(value)) throw new KevinError(`${name} has a character that a header cannot hold. ${remedy}`);
  return value;
}

/** The home's redactor, extended to catch encoded echoes of the secrets that a request sent. */
export async function replyRedactor(home: Home, sent: string[]): Promise<Redact> {
  const [redact, scrub] = [await loadRedactor(home, "store"), sentSecretRedactor(sent)];
  return (text) => redact(scrub(text));
}

/** Redacts a response body, and adds a note where it was cut. */
export async function redactedBody({ text, cut }: BodyText, redact: Redact): Promise<string> {
  const clean = await redact(text);
  if (cut === "start") return `[The start is over the size limit and was left out.]\n${clean.slice(CUT_MARGIN)}`;
  return cut ? `${clean.slice(0, -CUT_MARGIN)}\n[The rest is over the size limit and was left out.]` : clean;
}

/** As much of a redacted text as fits in `bytes`, from `offset` or back from `end`, marked as untrusted. */
export function untrustedChunk(
  text: string,
  source: string,
  at: { offset: number } | { end: number },
  bytes = CHUNK_BYTES,
): TextChunk {
  const boundary = (index: number): number => /[\uDC00-\uDFFF]/.test(text.charAt(index)) ? index - 1 : index;
  const range = (size: number): number[] =>
    ("end" in at ? [Math.max(0, at.end - size), at.end] : [at.offset, at.offset + size])
      .map((index) => boundary(Math.min(index, text.length)));
  const content = (size: number): string => untrusted(text.slice(...range(size)), source);
  const size = largestFit(text.length, bytes, content);
  const [offset, end] = range(size) as [number, number];
  return { content: content(size), offset, length: text.length, ...end < text.length && { next_offset: end } };
}
