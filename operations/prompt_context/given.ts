/**
 * Records what each session has been given from memory, so that nothing is given twice. A record holds no text: it has
 * a hash of each run of a few words, which finds a sentence again however the text around it was cut or laid out.
 * @module
 */
import { entries, ifAccessible, ifPresent, stat, writeAll } from "../../home/disk.ts";
import { locate, openForUpdate, removeFile } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";

/** With more records than this, the older half is deleted. */
const MAX_RECORDS = 400;
/** How many words a run has. A clause that is shorter is hashed whole. */
const RUN = 6;
/** A list's bullet counts too, because the handover puts a turn on one line. */
const CLAUSE_END = /[\n.!?:[。！？]| [-*] /;
const WORD = /[^\s!-/:-@[-`{-~…。！？]+/g;

const wordHashes = new Map<string, number>();

const recordOf = (session: string): string => `${LAYOUT.given}/${fingerprint(session)}`;

const mix = (hash: number, value: number): number => Math.imul(hash ^ hash >>> 15 ^ value, 0x9e3779b1);

/** Hashes each word. A session's start has thousands, for which `fingerprint` is too slow, and each is hashed once. */
function wordsOf(text: string): number[] {
  return (text.toLowerCase().match(WORD) ?? []).map((word) => {
    let hash = wordHashes.get(word);
    if (hash !== undefined) return hash;
    hash = 1;
    for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
    wordHashes.set(word, hash);
    return hash;
  });
}

/** The hash of each run of words. It rolls, so each word is added once and taken out once. */
function runsIn(words: number[]): number[] {
  const runs: number[] = [];
  for (let at = 0, hash = 0; at < words.length; at++) {
    hash = Math.imul(hash, 31) + words[at]! - (at < RUN ? 0 : Math.imul(words[at - RUN]!, 31 ** RUN)) | 0;
    if (at >= RUN - 1) runs.push(hash);
  }
  return runs;
}

function shortClausesIn(text: string): number[] {
  return text.split(CLAUSE_END).filter((clause) => clause.trim().split(" ", RUN + 1).length <= RUN).map(wordsOf)
    .filter(({ length }) => length > 0).map((words) => words.reduce(mix));
}

const hashesOf = (text: string): number[] => runsIn(wordsOf(text)).concat(shortClausesIn(text));

/** The texts that a session has been given. */
export interface Given {
  /** Whether the whole of a text is within one of them. */
  has(text: string): boolean;
  /** Adds a text, for this process only. */
  add(text: string): void;
}

function bytesOf(home: Home, session: string): Uint8Array {
  return ifPresent(() => Deno.readFileSync(locate(home, recordOf(session), "read"))) ?? new Uint8Array();
}

/** Reads a session's record. */
export function readGiven(home: Home, session: string): Given {
  const bytes = bytesOf(home, session);
  const hashes = new Set(new Int32Array(bytes.buffer, 0, bytes.length >> 2));
  return {
    has(text): boolean {
      const runs = runsIn(wordsOf(text));
      return (runs.length > 0 ? runs : shortClausesIn(text)).every((hash) => hashes.has(hash));
    },
    add: (text) => hashesOf(text).forEach((hash) => hashes.add(hash)),
  };
}

function removeOldRecords(home: Home): void {
  const folder = locate(home, LAYOUT.given, "read");
  const records = entries(folder);
  if (records.length <= MAX_RECORDS) return;
  const dated = records.map(({ name }) => ({ name, time: Number(stat(`${folder}/${name}`)?.mtime ?? 0) }));
  for (const { name } of dated.sort((a, b) => b.time - a.time).slice(MAX_RECORDS / 2)) {
    removeFile(home, `${LAYOUT.given}/${name}`);
  }
}

function append(home: Home, session: string, bytes: Uint8Array): void {
  using file = openForUpdate(home, recordOf(session), { append: true });
  // A killed writer or a full disk may have left part of a hash, which would shift every later one.
  const { size } = file.statSync();
  if (size % 4 > 0) file.truncateSync(size - size % 4);
  writeAll(file, bytes);
}

/** Adds texts to a session's record. It throws if that cannot be written. */
export function recordGiven(home: Home, session: string, texts: string[]): void {
  append(home, session, new Uint8Array(Int32Array.from(texts.flatMap(hashesOf)).buffer));
}

/** Adds one session's record to another's. */
export function copyGiven(home: Home, from: string, to: string): void {
  append(home, to, bytesOf(home, from));
}

/**
 * Records the context that a session starts with, if it can. Unless the session is resumed, the model has nothing
 * else: after a compaction, what it was given earlier is gone.
 */
export function startGiven(home: Home, session: string, context: string, isResumed: boolean): void {
  ifAccessible(() => {
    if (!isResumed) removeFile(home, recordOf(session));
    recordGiven(home, session, [context]);
    removeOldRecords(home);
  });
}
