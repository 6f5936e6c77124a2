/** Traces a page's facts to the turns that they came from, and lists how they have changed. @module */
import { ifAccessible } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip } from "../../home/text.ts";
import { type CompileRecord, compileRecordPaths, type Coverage, readRecord } from "../../knowledge/compile/records.ts";
import { sourceKey } from "../../knowledge/compile/sources.ts";
import { readLeniently } from "../../knowledge/lint/unreadable.ts";
import { MEMORY_HISTORY } from "../../knowledge/pages/list.ts";
import { factOf, lineFingerprint } from "../../knowledge/pages/page.ts";
import { wordWeight } from "../../recall/english.ts";
import { splitWords, termOf } from "../../recall/terms.ts";
import { readSession, type Turn } from "../../sessions/mod.ts";
import { ascending } from "../../tasks/views/urgency.ts";
import { plainLine } from "./documents.ts";
import { localTime } from "./health.ts";
import type { Item } from "./item.ts";
import type { Library } from "./library.ts";
import { linkTarget } from "./links.ts";
import { cached, perFile, type Reader } from "./reader.ts";
import { summariseSessions } from "./sessions.ts";

/** How many of a page's latest sources are listed, how many of those are read for their turns, and for how many lines. */
const [MAX_SOURCES, MAX_TRACED, MAX_LINES] = [100, 30, 500];
/** The share of a fact's words that a sentence needs to count as its source, with and without a record of the compile. */
const MIN_SHARE = { recorded: 0.25, guessed: 0.6 };
/** A record's unit starts with its turn's id. */
const TURN_ID_LENGTH = 16;
const REPLACED_LINE = /^- Until (\d{4}-\d\d-\d\d): ~~/;

/** A fact, and the turn of a session that says it most nearly. */
export interface TracedFact {
  fact: string;
  turn?: number;
  /** The closest sentence of that turn. */
  quote?: string;
}

/** A session or note that a page was compiled from. It has no `item` if it was deleted, forgotten or denied. */
export interface PageSource {
  item?: Item;
  facts: TracedFact[];
}

/** The facts that a page gained and lost on one day. */
export interface PageChange {
  day: string;
  added: string[];
  replaced: string[];
}

/** Where a page came from. Both lists are newest first. */
export interface Provenance {
  sources: PageSource[];
  changes: PageChange[];
}

const recordAt = ({ home }: Reader, path: string): CompileRecord | undefined => readRecord(home, path);
const recordsByPage = new WeakMap<Library, Map<string, CompileRecord[]>>();

async function recordsOf(library: Library, page: string): Promise<CompileRecord[]> {
  if (!recordsByPage.has(library)) {
    const byPage = new Map<string, CompileRecord[]>();
    for (const path of compileRecordPaths(library.home)) {
      const record = await cached(library, recordAt, path, 0);
      for (const { path } of record?.pages ?? []) (byPage.get(path) ?? byPage.set(path, []).get(path)!).push(record!);
    }
    recordsByPage.set(library, byPage);
  }
  return recordsByPage.get(library)!.get(page) ?? [];
}

function termsIn(text: string): Set<string> {
  return new Set(splitWords(text).filter(({ text }) => wordWeight(text) > 0).map(({ text }) => termOf(text)));
}

/** A sentence of a session. */
interface Sentence {
  path: string;
  turn: number;
  /** Its turn's id. */
  id: string;
  role: Turn["role"];
  text: string;
  terms: Set<string>;
}

async function sentencesIn({ home, redact }: Reader, path: string): Promise<Sentence[]> {
  const turns = ifAccessible(() => readSession(home, path))?.turns ?? [];
  const sentences: Sentence[] = [];
  for (const [turn, { id, role, text, work, undone }] of turns.entries()) {
    for (const sentence of undone ? [] : (await redact([text, ...work].join("\n"))).split(/(?<=[.!?。])\s+|\n+/)) {
      sentences.push({ path, turn, id, role, text: sentence, terms: termsIn(sentence) });
    }
  }
  return sentences;
}

/** The sentence with the largest share of a fact's words. In a tie the user's own words win, and then the earlier. */
function closest(fact: string, sentences: Sentence[]): { sentence?: Sentence; share: number } {
  const terms = termsIn(fact);
  let best: { sentence?: Sentence; share: number } = { share: 0 };
  for (const sentence of sentences) {
    const share = terms.intersection(sentence.terms).size / terms.size * (sentence.role === "user" ? 1.01 : 1);
    if (share > best.share) best = { sentence, share };
  }
  return best;
}

/** What a compile gave one page: its lines' fingerprints, and the parts of the sources that they drew on. */
function contribution(
  { at, pages, covered }: CompileRecord,
  path: string,
): { at: string; lines: string[]; from: Coverage[] } {
  const { lines, from } = pages.find((page) => page.path === path)!;
  return { at, lines, from: covered.filter(({ key }) => from.includes(key)) };
}

/**
 * The sources and changes of the page at `path`. `body` is its redacted text, replaced lines included, and `cited` are
 * the sources that it names. Only the sessions that `isRead` accepts are opened.
 */
export async function provenanceOf(
  library: Library,
  { path, body, cited }: { path: string; body: string; cited: string[] },
  isRead: (item: Item) => boolean = () => true,
): Promise<Provenance> {
  const { home, redact, zone } = library;
  const compiles = (await recordsOf(library, path)).map((record) => contribution(record, path));
  // The memory index names no sources.
  const paths = cited.length > 0 ? cited : compiles.flatMap(({ from }) => from.map(({ path }) => path));
  const sources = new Map(
    paths.toReversed().slice(0, MAX_SOURCES).map((source): [string, PageSource] => [sourceKey(source), {
      item: library.sessions.byPath.get(source) ?? linkTarget(library, source.replace(/^\[\[|\]\]$/g, ""), path),
      facts: [],
    }]),
  );
  const sourceAt = new Map(sources.values().map((source) => [source.item?.path, source]));
  const sessions = [...sources.values()].flatMap(({ item }) => item?.kind === "session" && isRead(item) ? item : []);
  await summariseSessions(library, sessions);
  const traced = sessions.slice(0, MAX_TRACED).reverse();
  const sentences = (await Promise.all(traced.map(({ path }) => perFile(library, sentencesIn, path)))).flat();

  const changes = new Map<string, PageChange>();
  const on = (day: string): PageChange =>
    changes.get(day) ?? changes.set(day, { day, added: [], replaced: [] }).get(day)!;
  const history = path === LAYOUT.memory ? await redact(readLeniently(home, MEMORY_HISTORY).body) : "";
  const lines = new Set(`${body}\n${history}`.split("\n").filter((line) => /^(?!#|\s*```).*[\p{L}\p{N}]/u.test(line)));
  for (const line of lines.values().take(MAX_LINES)) {
    const [fact, print, until] = [plainLine(factOf(line)), lineFingerprint(line), REPLACED_LINE.exec(line)?.[1]];
    const compile = compiles.findLast(({ lines }) => lines.includes(print));
    const own = compile?.from.flatMap(({ key }) => sources.get(key) ?? []) ?? [];
    // A replaced line is dated by the last source of its compile, so the line that took its place is too.
    const days = own.flatMap(({ item }) => item && item.kind !== "task" ? item.day : []).sort();
    if (compile) on(days.at(-1) ?? localTime(compile.at, zone).day).added.push(fact);
    if (until) {
      on(until).replaced.push(fact);
      continue;
    }
    const turns = new Set(compile?.from.flatMap(({ units }) => units.map((unit) => unit.slice(0, TURN_ID_LENGTH))));
    const { sentence, share } = closest(fact, compile ? sentences.filter(({ id }) => turns.has(id)) : sentences);
    if (sentence && share >= MIN_SHARE[compile ? "recorded" : "guessed"]) {
      sourceAt.get(sentence.path)!.facts.push({
        fact,
        turn: sentence.turn,
        quote: clip(plainLine(sentence.text), 240),
      });
    } else {
      // With no turn to show, the source is certain only if the compile had just one, or just one that is no session.
      const candidates = own.length > 1 ? own.filter(({ item }) => item?.kind !== "session") : own;
      if (candidates.length === 1) candidates[0]!.facts.push({ fact });
    }
  }
  return { sources: [...sources.values()], changes: [...changes.values()].sort((a, b) => ascending(b.day, a.day)) };
}
