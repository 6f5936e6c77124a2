/** Outside text on its way to the model: redacted, then bounded, then marked. @module */
import { KevinError } from "../home/error.ts";
import type { Home } from "../home/home.ts";
import { loadRedactor, type Redact } from "../home/redaction/mod.ts";
import { readSecrets } from "../home/secrets.ts";
import { untrusted } from "../home/text.ts";
import type { Body } from "./request.ts";
import { scrubber } from "./sent_secrets.ts";

/** The most bytes that a window takes in a reply's JSON. */
const WINDOW_BYTES = 32_000;

/** Dropped beside a cut in a download, where half of a secret would not be recognised. */
const CUT_MARGIN = 16_384;

/** A part of a long text. */
export interface Window {
  content: string;
  /** Where it starts, and the length of the whole, in characters. */
  offset: number;
  length: number;
  /** Where the next part starts, if there is one. */
  next_offset?: number;
}

/** A stored secret that is to go in a header. No message holds its value. */
export function headerSecret(home: Home, name: string): string {
  const value = readSecrets(home).get(name)?.trim();
  const remedy = `The user can run \`kevin secret set ${name}\` in a terminal.`;
  if (!value) throw new KevinError(`No secret named ${name} is stored. ${remedy}`);
  if (/[^ -~]/.test(value)) throw new KevinError(`${name} has a character that a header cannot hold. ${remedy}`);
  return value;
}

/** The home's redactor, for the reply to a request that carried these secrets. */
export async function replyRedactor(home: Home, sent: string[]): Promise<Redact> {
  const [redact, scrub] = [await loadRedactor(home, "store"), scrubber(sent)];
  return (text) => redact(scrub(text));
}

/** A download's text, redacted, saying where it was cut. */
export async function redactedBody({ text, cut }: Body, redact: Redact): Promise<string> {
  const clean = await redact(text);
  if (cut === "start") return `[The start is over the size limit and was left out.]\n${clean.slice(CUT_MARGIN)}`;
  return cut ? `${clean.slice(0, -CUT_MARGIN)}\n[The rest is over the size limit and was left out.]` : clean;
}

/** As much of a redacted text as fits a reply, from `offset` on or up to `end`, marked as untrusted. */
export function windowOf(
  text: string,
  source: string,
  at: { offset: number } | { end: number },
  bytes = WINDOW_BYTES,
): Window {
  const whole = (index: number): number => /[\uDC00-\uDFFF]/.test(text.charAt(index)) ? index - 1 : index;
  for (let size = bytes;;) {
    const range = "end" in at ? [Math.max(0, at.end - size), at.end] : [at.offset, at.offset + size];
    const [offset, end] = range.map((index) => whole(Math.min(index, text.length))) as [number, number];
    const content = untrusted(text.slice(offset, end), source);
    const taken = new TextEncoder().encode(JSON.stringify(content)).length;
    if (taken <= bytes) return { content, offset, length: text.length, ...end < text.length && { next_offset: end } };
    size = Math.floor((end - offset) * bytes / taken * 0.98);
  }
}
