/** Traces a page's facts to the turns that they came from, and lists how they have changed. @module */
import { ifAccessible } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip } from "../../home/text.ts";
import { type CompileRecord, compileRecordPaths, readRecord } from "../../knowledge/compile/records.ts";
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
import { cached, type Reader } from "./reader.ts";
import { summariseSessions } from "./sessions.ts";

/** A page with more sources than this has only its latest ones read for their turns. */
const MAX_TRACED = 30;
/** With no record of the compile, a turn counts as a fact's source if it has this share of the fact's words. */
const MIN_OVERLAP = 0.6;
const REPLACED_LINE = /^- Until (\d{4}-\d\d-\d\d): ~~(.*)~~\s*$/gm;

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

interface Sentence {
  source: PageSource;
  turn: number;
  id: string;
  role: Turn["role"];
  text: string;
  terms: Set<string>;
}

async function sentencesOf({ home, redact }: Library, source: PageSource): Promise<Sentence[]> {
  const { item } = source;
  const turns = item?.kind === "session" ? ifAccessible(() => readSession(home, item.path))?.turns ?? [] : [];
  const sentences: Sentence[] = [];
  for (const [turn, { id, role, text, work, undone }] of turns.entries()) {
    for (const sentence of undone ? [] : (await redact([text, ...work].join("\n"))).split(/(?<=[.!?。])\s+|\n+/)) {
      sentences.push({ source, turn, id, role, text: sentence, terms: termsIn(sentence) });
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

/** The sources and changes of the page at `path`, whose redacted text, replaced lines included, is `body`. */
export async function provenanceOf(library: Library, path: string, body: string, cited: string[]): Promise<Provenance> {
  const { home, redact, zone, sessions } = library;
  const records = await recordsOf(library, path);
  const paths = [
    ...new Set([
      ...records.flatMap(({ pages, covered }) => {
        const { from } = pages.find((page) => page.path === path)!;
        return covered.filter(({ key }) => from.includes(key) && cited.length === 0).map(({ path }) => path);
      }),
      ...cited,
    ]),
  ].reverse();
  const sources = new Map(paths.map((source): [string, PageSource] => [sourceKey(source), {
    item: sessions.byPath.get(source) ?? linkTarget(library, source.replace(/^\[\[|\]\]$/g, ""), path),
    facts: [],
  }]));
  await summariseSessions(library, [...sources.values()].flatMap(({ item }) => item?.kind === "session" ? item : []));
  const sentences: Sentence[] = [];
  for (const source of [...sources.values()].slice(0, MAX_TRACED).reverse()) {
    for (const sentence of await sentencesOf(library, source)) sentences.push(sentence);
  }

  const changes = new Map<string, PageChange>();
  const on = (day: string): PageChange =>
    changes.get(day) ?? changes.set(day, { day, added: [], replaced: [] }).get(day)!;
  const history = path === LAYOUT.memory ? await redact(readLeniently(home, MEMORY_HISTORY).body) : "";
  const text = `${body}\n${history}`;
  for (const [, day, fact] of text.matchAll(REPLACED_LINE)) on(day!).replaced.push(plainLine(fact!));
  for (const line of new Set(text.split("\n").filter((line) => /^(?!#|\s*```).*[\p{L}\p{N}]/u.test(line)))) {
    const [fact, print, isReplaced] = [
      plainLine(factOf(line)),
      lineFingerprint(line),
      line.search(REPLACED_LINE) === 0,
    ];
    const record = records.findLast(({ pages }) =>
      pages.some((page) => page.path === path && page.lines.includes(print))
    );
    const from = record?.covered.filter(({ key }) =>
      record.pages.some((page) => page.path === path && page.from.includes(key))
    );
    const own = from?.flatMap(({ key }) => sources.get(key) ?? []);
    const shown = new Set(from?.flatMap(({ units }) => units.map((unit) => unit.slice(0, 16))));
    const { sentence, share } = closest(
      fact,
      own ? sentences.filter(({ source, id }) => own.includes(source) && shown.has(id)) : sentences,
    );
    const source = record ? sentence?.source ?? own![0] : share >= MIN_OVERLAP ? sentence!.source : undefined;
    if (source && !isReplaced) {
      source.facts.push({ fact, turn: sentence?.turn, quote: sentence && clip(plainLine(sentence.text), 240) });
    }
    // A replaced line is dated by the last source of its compile, so the line that took its place is too.
    const days = own?.flatMap(({ item }) => item && item.kind !== "task" ? item.day : []).sort();
    if (record) on(days?.at(-1) ?? localTime(record.at, zone).day).added.push(fact);
  }
  return { sources: [...sources.values()], changes: [...changes.values()].sort((a, b) => ascending(b.day, a.day)) };
}
