/**
 * Strings that the user has had Kevin forget. A record holds a string's length, a 16-bit rolling hash by which to
 * find candidates in one pass, and a salted SHA-256 by which to confirm them. It never holds the string.
 * @module
 */
import { stat } from "../disk.ts";
import { KevinError } from "../error.ts";
import { listFiles, readText, writeText } from "../files.ts";
import { sha256 } from "../hash.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";
import { isValidMatch, type Span } from "./span.ts";

const FOLDER = LAYOUT.forgottenStrings;
const BASE = 0x01000193;

/** The stored record of a forgotten string. */
export interface ForgottenRecord {
  length: number;
  rollingHash: number;
  salt: string;
  digest: string;
}

/** Calls `visit` with the offset and the 16-bit rolling hash of each substring of this length. */
function forEachWindow(text: string, length: number, visit: (start: number, rollingHash: number) => void): void {
  let oldestWeight = 1;
  for (let step = 0; step < length; step++) oldestWeight = Math.imul(oldestWeight, BASE);
  for (let at = 0, hash = 0; at < text.length; at++) {
    const left = at < length ? 0 : Math.imul(text.charCodeAt(at - length), oldestWeight);
    hash = (Math.imul(hash, BASE) + text.charCodeAt(at) - left) | 0;
    if (at >= length - 1) visit(at - length + 1, Math.imul(hash, 0x9e3779b1) >>> 16);
  }
}

/** The home's records of forgotten strings. */
export function readForgotten(home: Home): ForgottenRecord[] {
  // Most homes have none, and resolving a path that is missing costs a hook an exception for each level.
  if (!stat(`${home.root}/${FOLDER}`)) return [];
  return listFiles(home, FOLDER, ".txt").map((path) => {
    const [, length, rollingHash, salt, digest] =
      /^\s*([1-9]\d*) (\d+) (\S+) (\w{64})\s*$/.exec(readText(home, path) ?? "") ??
        [];
    if (!digest) throw new KevinError(`Cannot read ${path}: it is damaged. Restore it from git, or delete it.`);
    return { length: Number(length), rollingHash: Number(rollingHash), salt: salt!, digest };
  });
}

/** Where forgotten strings are in a text. */
export async function forgottenSpans(text: string, records: ForgottenRecord[]): Promise<Span[]> {
  const spans: Span[] = [];
  for (const { length, rollingHash, salt, digest } of records) {
    const starts: number[] = [];
    if (length <= text.length) {
      forEachWindow(text, length, (start, found) => found === rollingHash && starts.push(start));
    }
    const isMatch = new Map<string, boolean>();
    for (const start of starts) {
      const span: Span = [start, start + length];
      const candidate = text.slice(...span);
      if (!isMatch.has(candidate)) isMatch.set(candidate, await sha256(salt + candidate) === digest);
      if (isMatch.get(candidate) && isValidMatch(text, span)) spans.push(span);
    }
  }
  return spans;
}

/** Makes later redactions remove this exact string. One under 8 characters is removed only as a whole token. */
export async function rememberForgotten(home: Home, text: string): Promise<void> {
  const known = await forgottenSpans(text, readForgotten(home).filter(({ length }) => length === text.length));
  if (text === "" || known.length > 0) return;
  const salt = crypto.randomUUID();
  let rollingHash = 0;
  forEachWindow(text, text.length, (_, found) => rollingHash = found);
  writeText(home, `${FOLDER}/${salt}.txt`, `${text.length} ${rollingHash} ${salt} ${await sha256(salt + text)}\n`);
}
