/**
 * Blocks the strings that the user has had Kevin forget. Records hold hashes, and never a string.
 *
 * Each spelling that was found has a record in `strings/`, which is all that Kevin 0.1.0 reads. A record in `blocks/`
 * has the string's folded forms, which match any spelling, and names the spelling records that it stands in for. A
 * record has a random name and never changes, so clones merge, and a block is lifted by deleting its records.
 * @module
 */
import { readJson, writeCache } from "../derived_files.ts";
import { entries, isWithin, readFile, stat } from "../disk.ts";
import { KevinError } from "../error.ts";
import { removeFile, writeText } from "../files.ts";
import { bytesFingerprint } from "../fingerprint.ts";
import type { Home } from "../home.ts";
import { LAYOUT } from "../layout.ts";
import { fold, type FoldedForm, foldedForm, foldedForms, foldedText, unfoldedSpan } from "./fold.ts";
import { candidateFinder, codesOf, type HashedString, hashString, isHashOf } from "./hashed_search.ts";
import { isValidMatch, type Span } from "./span.ts";

const RECORD_CACHE = `${LAYOUT.cache}/forgotten.json`;
const MIN_CACHED_RECORDS = 20;

type HashedForm = HashedString & Pick<FoldedForm, "rule">;

interface Block {
  path: string;
  forms: HashedForm[];
  /** The paths of the spelling records that these forms also match. */
  spellings: string[];
}

interface Records {
  blocks: Block[];
  /** The spelling records that no block stands in for. */
  spellings: (HashedString & { path: string })[];
}

// The folder is read directly, because a deny rule of the user's must not hide a record.
function recordPaths(home: Home, folder: string): string[] {
  return entries(`${home.root}/${folder}`).filter(({ name }) => /^[^.].*\.txt$/.test(name))
    .map(({ name }) => `${folder}/${name}`);
}

/** The path of every record of a forgotten string. The list differs after a string is forgotten or its block lifted. */
export function forgottenRecordPaths(home: Home): string[] {
  // Most homes have none, and each missing folder costs a hook an exception.
  if (!stat(`${home.root}/${LAYOUT.forgotten}`)) return [];
  return [LAYOUT.forgottenStrings, LAYOUT.forgottenBlocks].flatMap((folder) => recordPaths(home, folder));
}

function damaged(path: string): never {
  throw new KevinError(`Cannot read ${path}: it is damaged. Restore it from git, or delete it.`);
}

/** Gives the text of a record, by its path. */
type RecordReader = (path: string) => string;

function readerFor(home: Home): RecordReader {
  return (path) => readFile(`${home.root}/${path}`, path) ?? "";
}

function readSpelling(read: RecordReader, path: string): Records["spellings"][number] {
  const [, length, rollingHash, salt, digest] = /^\s*([1-9]\d*) (\d+) (\S+) (\w{64})\s*$/.exec(read(path)) ??
    damaged(path);
  return { path, length: Number(length), rollingHash: Number(rollingHash), salt: salt!, digest: digest! };
}

function readBlock(read: RecordReader, path: string): Block {
  const block: Block = { path, forms: [], spellings: [] };
  for (const line of read(path).trim().split(/\r?\n/)) {
    const [, spelling, rule, length, rollingHash, anchor, salt, digest] =
      /^spelling ([\w-]+)$|^(any|capital|slug) ([1-9]\d*) (\d+) (\d+) (\S+) (\w{64})$/.exec(line) ?? damaged(path);
    if (spelling) block.spellings.push(spellingPath(spelling));
    else {
      const numbers = { length: Number(length), rollingHash: Number(rollingHash), anchor: Number(anchor) };
      block.forms.push({ ...numbers, salt: salt!, digest: digest!, rule: rule as FoldedForm["rule"] });
    }
  }
  return block;
}

function spellingPath(salt: string): string {
  return `${LAYOUT.forgottenStrings}/${salt}.txt`;
}

function readRecords(home: Home, paths: string[] = forgottenRecordPaths(home)): Records {
  return parseRecords(paths, readerFor(home));
}

function parseRecords(paths: string[], read: RecordReader): Records {
  const isBlock = (path: string): boolean => path.startsWith(LAYOUT.forgottenBlocks);
  const blocks = paths.filter(isBlock).map((path) => readBlock(read, path));
  const covered = new Set(blocks.flatMap(({ spellings }) => spellings));
  const spellings = paths.filter((path) => !isBlock(path) && !covered.has(path));
  return { blocks, spellings: spellings.map((path) => readSpelling(read, path)) };
}

/** Finds where forgotten strings are in a text. */
export type ForgottenFinder = (text: string) => Promise<Span[]>;

function finderOf({ blocks, spellings }: Records): ForgottenFinder {
  const [findForms, findSpellings] = [
    candidateFinder(blocks.flatMap(({ forms }) => forms)),
    candidateFinder(spellings),
  ];
  return async (text) => {
    const candidates: [HashedString, string, Span][] = [];
    if (blocks.length > 0) {
      const folded = fold(text);
      for (const [start, form] of findForms(folded.codes)) {
        const at: Span = [start, start + form.length];
        const span = unfoldedSpan(text, folded, at, form.rule);
        if (span) candidates.push([form, foldedText(folded.codes.subarray(...at)), span]);
      }
    }
    for (const [start, spelling] of spellings.length > 0 ? findSpellings(codesOf(text)) : []) {
      const span: Span = [start, start + spelling.length];
      if (isValidMatch(text, span)) candidates.push([spelling, text.slice(...span), span]);
    }
    const spans: Span[] = [];
    const verdicts = new Map<string, boolean>();
    for (const [hashed, candidate, span] of candidates) {
      const key = hashed.salt + candidate;
      if (!verdicts.has(key)) verdicts.set(key, await isHashOf(hashed, candidate));
      if (verdicts.get(key)) spans.push(span);
    }
    return spans;
  };
}

/** A finder for the records among these files, which a merge has yet to write. They are given by path, with their text. */
export function finderForRecords(files: Map<string, string>): ForgottenFinder {
  const paths = [...files.keys()].filter((path) =>
    path.endsWith(".txt") && [LAYOUT.forgottenStrings, LAYOUT.forgottenBlocks].some((folder) => isWithin(path, folder))
  );
  return finderOf(parseRecords(paths, (path) => files.get(path)!));
}

/** Reads the records through one cached copy of them all, if there are many. It is valid for these very paths. */
function readManyRecords(home: Home, paths: string[]): Records {
  if (paths.length < MIN_CACHED_RECORDS) return readRecords(home, paths);
  const cached = readJson<{ check: string; texts: Record<string, string> }>(home, RECORD_CACHE);
  // A damaged copy must not unblock a string, so the check covers the texts too.
  const checkOf = (texts: unknown): string =>
    bytesFingerprint(new TextEncoder().encode(JSON.stringify([paths, texts])));
  if (cached && cached.check === checkOf(cached.texts)) return parseRecords(paths, (path) => cached.texts[path]!);
  const [read, texts] = [readerFor(home), {} as Record<string, string>];
  const records = parseRecords(paths, (path) => texts[path] = read(path));
  writeCache(home, RECORD_CACHE, { check: checkOf(texts), texts });
  return records;
}

let lastLoaded: { key: string; find: ForgottenFinder } | undefined;

/** A finder for the home's forgotten strings, or `undefined` when it has none. */
export function loadForgotten(home: Home): ForgottenFinder | undefined {
  const paths = forgottenRecordPaths(home);
  if (paths.length === 0) return undefined;
  const key = [home.root, ...paths].join();
  if (lastLoaded?.key !== key) lastLoaded = { key, find: finderOf(readManyRecords(home, paths)) };
  return lastLoaded.find;
}

async function matching<T extends HashedString>(hashed: T[], text: string): Promise<T[]> {
  const verdicts = await Promise.all(hashed.map((one) => isHashOf(one, text)));
  return hashed.filter((_, at) => verdicts[at]);
}

/**
 * Makes later redactions remove a string in any spelling. `found` are the spellings that the home had, which a clone
 * on Kevin 0.1.0 then blocks too.
 */
export async function rememberForgotten(home: Home, text: string, found: Iterable<string> = []): Promise<void> {
  const recorded = recordPaths(home, LAYOUT.forgottenStrings).map((path) => readSpelling(readerFor(home), path));
  const { blocks } = readRecords(home);
  const forms = new Map(foldedForms(text).map((form) => [form.text, form]));
  const lines: string[] = [];
  const unrecorded: HashedString[] = [];
  for (const spelling of new Set([text, ...found].filter(Boolean))) {
    const [known] = await matching(recorded, spelling);
    const hashed = known ?? await hashString(spelling);
    if (!known) unrecorded.push(hashed);
    const form = foldedForm(spelling);
    if (form && !forms.has(form.text)) forms.set(form.text, form);
    const isCovered = blocks.some(({ spellings }) => spellings.includes(spellingPath(hashed.salt)));
    if (form && !isCovered) lines.push(`spelling ${hashed.salt}`);
  }
  // The block is written first, so that no kill leaves a spelling that lifting the block would miss.
  if (lines.length > 0) {
    for (const form of forms.values()) {
      const { length, rollingHash, anchor, salt, digest } = await hashString(form.text);
      lines.push([form.rule, length, rollingHash, anchor, salt, digest].join(" "));
    }
    writeText(home, `${LAYOUT.forgottenBlocks}/${crypto.randomUUID()}.txt`, `${lines.join("\n")}\n`);
  }
  for (const { length, rollingHash, salt, digest } of unrecorded) {
    writeText(home, spellingPath(salt), `${length} ${rollingHash} ${salt} ${digest}\n`);
  }
}

/** The records that block a string. Deleting them with `liftBlock` lets it be stored again. */
export async function recordsBlocking(home: Home, text: string): Promise<string[]> {
  const { blocks, spellings } = readRecords(home);
  const paths: string[] = [];
  const folded = foldedForm(text)?.text ?? "";
  for (const block of blocks) {
    if ((await matching(block.forms, folded)).length > 0) paths.push(...block.spellings, block.path);
  }
  // Nothing ties together the records that Kevin 0.1.0 wrote for one string, so its usual spellings are tried.
  const lower = text.toLowerCase();
  const capitalised = [/^./u, /(?<!\p{L})\p{L}/gu].map((first) => lower.replace(first, (it) => it.toUpperCase()));
  for (const spelling of new Set([text, lower, text.toUpperCase(), ...capitalised])) {
    paths.push(...(await matching(spellings, spelling)).map(({ path }) => path));
  }
  return paths;
}

/** Deletes the records that `recordsBlocking` found. */
export function liftBlock(home: Home, records: string[]): void {
  for (const path of records) removeFile(home, path);
}
