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
import { countsAt, type Span } from "./span.ts";

const FOLDER = LAYOUT.forgottenStrings;
const BASE = 0x01000193;

/** What is kept of a forgotten string. */
export interface Forgotten {
  length: number;
  sieve: number;
  salt: string;
  digest: string;
}

/** Calls `visit` with the start and the 16-bit hash of each stretch of this length. */
function roll(text: string, length: number, visit: (start: number, sieve: number) => void): void {
  let leaving = 1;
  for (let step = 0; step < length; step++) leaving = Math.imul(leaving, BASE);
  for (let at = 0, hash = 0; at < text.length; at++) {
    const left = at < length ? 0 : Math.imul(text.charCodeAt(at - length), leaving);
    hash = (Math.imul(hash, BASE) + text.charCodeAt(at) - left) | 0;
    if (at >= length - 1) visit(at - length + 1, Math.imul(hash, 0x9e3779b1) >>> 16);
  }
}

/** The home's records of forgotten strings. */
export function readForgotten(home: Home): Forgotten[] {
  // Most homes have none, and resolving a path that is missing costs a hook an exception for each level.
  if (!stat(`${home.root}/${FOLDER}`)) return [];
  return listFiles(home, FOLDER, ".txt").map((path) => {
    const [, length, sieve, salt, digest] =
      /^\s*([1-9]\d*) (\d+) (\S+) (\w{64})\s*$/.exec(readText(home, path) ?? "") ??
        [];
    if (!digest) throw new KevinError(`Cannot read ${path}: it is damaged. Restore it from git, or delete it.`);
    return { length: Number(length), sieve: Number(sieve), salt: salt!, digest };
  });
}

/** Where forgotten strings are in a text. */
export async function forgottenSpans(text: string, records: Forgotten[]): Promise<Span[]> {
  const spans: Span[] = [];
  for (const { length, sieve, salt, digest } of records) {
    const starts: number[] = [];
    if (length <= text.length) roll(text, length, (start, found) => found === sieve && starts.push(start));
    const verdicts = new Map<string, boolean>();
    for (const start of starts) {
      const span: Span = [start, start + length];
      const candidate = text.slice(...span);
      if (!verdicts.has(candidate)) verdicts.set(candidate, await sha256(salt + candidate) === digest);
      if (verdicts.get(candidate) && countsAt(text, span)) spans.push(span);
    }
  }
  return spans;
}

/** Has every later redaction remove this exact string. One under 8 characters goes only where it is a whole token. */
export async function rememberForgotten(home: Home, text: string): Promise<void> {
  const known = await forgottenSpans(text, readForgotten(home).filter(({ length }) => length === text.length));
  if (text === "" || known.length > 0) return;
  const salt = crypto.randomUUID();
  let sieve = 0;
  roll(text, text.length, (_, found) => sieve = found);
  writeText(home, `${FOLDER}/${salt}.txt`, `${text.length} ${sieve} ${salt} ${await sha256(salt + text)}\n`);
}
