/** Chooses what to add to a prompt. The index only nominates: each record is judged again on its file's text. @module */
import { askedValueFirst, inForceFirst } from "../../recall/current_fact.ts";
import type { ReadContext } from "../../recall/document.ts";
import { roleAt } from "../../recall/passages.ts";
import { dayAt, type RankedDocument } from "../../recall/rank.ts";
import type { LoadedDocument } from "../../recall/ranked_document.ts";
import { isInPeriod } from "../../recall/search_scope.ts";
import type { SnapshotFound } from "../../recall/snapshot_search.ts";
import { isAboutPast, isOrder } from "../../recall/tense.ts";
import { presenceIn, type Surroundings, surroundingsOf } from "./excerpt.ts";
import { type Reader, readerFor } from "./reader.ts";
import { LIKELY, PLAINLY, type Presence, type Relevance, subjectTermsOf } from "./relevance.ts";
import { answerIn, withUpdates } from "./updates.ts";
import { hasOutdatedText, type IsWithdrawn, withdrawalsIn } from "./withdrawn.ts";

/** A passage or lesson that bears on the prompt. */
export interface MemoryRecord {
  loaded: LoadedDocument;
  around: Surroundings;
  /** Whether it may change what a record before it says. */
  isUpdate?: boolean;
}

/** One prompt's search. */
export interface PromptSearch {
  context: ReadContext;
  found: SnapshotFound;
  relevance: Relevance;
  session: string;
  /** The project of the linked folder. */
  project?: string;
  /** Searches the same memory for other words. */
  again(words: string): Promise<PromptSearch | undefined>;
}

/** How much a word counts in the passage, up to three passages away, and anywhere else in the document. */
const NEARNESS = [1, 0.8, 0.6, 0.4], ELSEWHERE = 0.25;
/** The weight of being from a day that the prompt names. */
const DATE_WEIGHT = 3;
/** What the score gains if the user, a note or a page stated something with two of the prompt's words in one sentence. */
const STATED = 5;
/** What the score of another linked project's session loses, in a linked folder. */
const OTHER_PROJECT = 5;
/** The share of the best passage's score that another needs. */
const SHARE_OF_BEST = 0.65;
/** How many documents of each group are read. */
const READ = { passages: 4, rivals: 6, followers: 4, mentions: 3, lessons: 12, outdated: 3 };
/** An earlier request is worth repeating only with this many words that the prompt lacks. */
const MIN_NEW_WORDS = 2;
/** An order such as "Set the timeout to 60" states a fact too. */
const SETS_NUMBER = /\bto [$£€]?\d/;

/** What the index says of a term's presence. With `least`, it ignores the passages that are nearer than that. */
function indexedPresence({ entry: { shapes }, matches, passage }: RankedDocument, least = 0): Presence {
  const known = new Map(matches.map(({ posting, passages }) => {
    const distances = passages.filter((at) => !["echo", "outdated"].includes(roleAt(shapes, at)))
      .map((at) => roleAt(shapes, at) === "text" ? Math.abs(at - passage) : 0).filter((distance) => distance >= least);
    return [posting.term, distances.reduce((most, distance) => Math.max(most, NEARNESS[distance] ?? ELSEWHERE), 0)];
  }));
  return (term) => known.get(term) ?? 0;
}

const dayOf = ({ entry, passage }: RankedDocument): string => dayAt(entry, passage);
const newestFirst = (some: RankedDocument[]): RankedDocument[] =>
  some.toSorted((a, b) => Date.parse(dayOf(b)) - Date.parse(dayOf(a)));

function scoreOf({ relevance, found }: PromptSearch, ranked: RankedDocument, presence: Presence): number {
  const isAskedDay = found.query.periods.some((period) => isInPeriod(dayOf(ranked), period));
  return relevance.scoreOf(presence, isAskedDay ? DATE_WEIGHT : 0);
}

function namesProject({ found }: PromptSearch, project: string): boolean {
  const terms = subjectTermsOf(project);
  return terms.length > 0 && terms.every((term) => found.query.terms.has(term));
}

/** Whether the match is only an earlier time that the user made the same request. */
function onlyRepeats({ relevance }: PromptSearch, { loaded, around: { best, sentences } }: MemoryRecord): boolean {
  if (loaded.document.sections[best.section]!.isReply !== false) return false;
  const isRequest = best.text.endsWith("?") || isOrder(best.text) ||
    (!relevance.isQuestion && relevance.newWordsIn(best.text) === 0);
  const exchange = sentences.filter(({ section }) => section >= best.section).map(({ text }) => text).join(" ");
  // "Use the blue cluster" answers "which cluster?" with one word, and so does "can you remember that it is blue?".
  const isAnswer = relevance.isQuestion && (!best.text.endsWith("?") || /\b(?:remember|note) that\b/i.test(best.text));
  return isRequest && relevance.newWordsIn(exchange) < (isAnswer ? 1 : MIN_NEW_WORDS);
}

/** Whether the best sentence is something that the user stated, or that a note or page holds. */
function isStatement({ loaded: { document }, around: { best } }: MemoryRecord): boolean {
  const { role, isReply } = document.sections[best.section]!;
  return ["session", "note", "page"].includes(document.kind) && role === "text" && !isReply &&
    !best.text.endsWith("?") && (!isOrder(best.text) || SETS_NUMBER.test(best.text));
}

function passageScore(search: PromptSearch, record: MemoryRecord): number {
  const [{ relevance, project }, { loaded, around: { sentences, best } }] = [search, record];
  const [read, further] = [presenceIn(sentences), indexedPresence(loaded, 2)];
  if (relevance.weightOf(read) === 0 || onlyRepeats(search, record)) return 0;
  const { isLinked, projects: [own = ""] } = loaded.document;
  const isOthers = project && isLinked && !loaded.isFavoured && !namesProject(search, own);
  const isStated = isStatement(record) && relevance.tellingWordsIn(presenceIn([best])) > 1;
  return scoreOf(search, loaded, (term) => Math.max(read(term), further(term))) + (isStated ? STATED : 0) -
    (isOthers ? OTHER_PROJECT : 0);
}

async function present<From, To>(items: From[], get: (item: From) => Promise<To | undefined>): Promise<To[]> {
  return (await Promise.all(items.map(get))).filter((item) => item !== undefined);
}

async function recordOf(
  { relevance, context: { redact } }: PromptSearch,
  loaded: LoadedDocument,
  isWithdrawn?: IsWithdrawn,
): Promise<MemoryRecord | undefined> {
  const { kind, sections } = loaded.document;
  const test = ["session", "note", "report"].includes(kind) ? isWithdrawn : undefined;
  const around = await surroundingsOf(
    loaded,
    relevance,
    redact,
    (one) => test?.(one, sections[one.section]!.day) ?? false,
  );
  return around && { loaded, around };
}

async function lessonsFor(search: PromptSearch, { load }: Reader): Promise<MemoryRecord[]> {
  const { found, relevance } = search;
  const ranked = found.ranked.filter((one) =>
    one.entry.kind === "lesson" && relevance.tellingWordsIn(indexedPresence(one)) > 0
  );
  const loaded = await present(ranked.slice(0, READ.lessons), load);
  return (await present(loaded, (one) => recordOf(search, one))).filter((record) => {
    const { loaded: { document: { sections } }, around: { sentences } } = record;
    return passageScore(search, record) >= PLAINLY ||
      sentences.some(({ text, section }) => sections[section]!.role === "text" && relevance.touchesLesson(text));
  });
}

/** The documents after a record that have its rarest word of the prompt, newest first, in turn with those of the next. */
function followersOf({ found, relevance }: PromptSearch, { loaded, around }: MemoryRecord): RankedDocument[] {
  const later = newestFirst(found.ranked.filter((one) => one.entry.kind !== "lesson" && dayOf(one) >= dayOf(loaded)));
  const lists = [...around.best.terms].filter((term) => relevance.tellingWordsIn((one) => Number(one === term)) > 0)
    .map((term) => later.filter(({ matches }) => matches.some(({ posting }) => posting.term === term)))
    .sort((a, b) => a.length - b.length);
  return [...new Set(later.flatMap((_, at) => lists.flatMap((list) => list[at] ?? [])))];
}

/** The newest sentences that name a value of a record. "We ripped out Jest" has no word of "what runs our tests?". */
async function mentionsOf(
  search: PromptSearch,
  reader: Reader,
  record: MemoryRecord,
  isWithdrawn: IsWithdrawn,
): Promise<MemoryRecord[]> {
  const answer = answerIn(search, record);
  const other = answer && await search.again(answer);
  if (!other) return [];
  const later = other.found.ranked.filter((one) => dayOf(one) >= dayOf(record.loaded));
  const isNamed = later.filter((one) => one.number !== record.loaded.number && one.entry.kind !== "lesson");
  const documents = await present(newestFirst(isNamed).slice(0, READ.mentions), reader.load);
  return await present(documents, (one) => recordOf(other, one, isWithdrawn));
}

async function passagesFor(search: PromptSearch, reader: Reader): Promise<MemoryRecord[]> {
  const { found } = search;
  const scores = new Map(found.ranked.map((one) => [one, scoreOf(search, one, indexedPresence(one))]));
  const first = (some: RankedDocument[], count: number): RankedDocument[] =>
    some.values().filter((one) => one.entry.kind !== "lesson" && !reader.isOwnSession(one)).take(count).toArray();
  const ranked = first(
    found.ranked.filter((one) => scores.get(one)! >= Math.min(LIKELY, PLAINLY - STATED)),
    READ.passages,
  );
  if (ranked.length === 0) return [];
  const rivals = first(newestFirst([...new Set(found.rivals)]).filter((one) => !ranked.includes(one)), READ.rivals);
  // This is recall's order without its reranking by word order, which would take a fifth of the hook's time.
  const documents = await present([...ranked, ...rivals], reader.load);
  const asked = found.query.periods.length > 0
    ? documents
    : await askedValueFirst(documents, found.subjects, found.query);
  const ordered = isAboutPast(found.query.tense) ? asked : inForceFirst(asked, found.subjects);
  const leaders = ordered.filter(({ number, focus }) => focus || ranked.some((one) => one.number === number));
  const outdated = found.ranked.filter(hasOutdatedText).slice(0, READ.outdated);
  const isWithdrawn = withdrawalsIn(await present(outdated, reader.read));
  const records = await present(leaders, (one) => recordOf(search, one, isWithdrawn));
  const textScores = records.map((record) => passageScore(search, record));
  const best = Math.max(...textScores);
  if (best < PLAINLY) return [];
  const least = Math.max(LIKELY, best * SHARE_OF_BEST);
  const chosen = records.filter(({ loaded }, at) => textScores[at]! >= least || (textScores[at]! > 0 && loaded.focus));
  if (chosen.length === 0 || !found.query.tense || isAboutPast(found.query.tense)) return chosen;
  const oldest = chosen.slice(0, 3).reduce((one, other) => dayOf(other.loaded) < dayOf(one.loaded) ? other : one);
  const unread = followersOf(search, oldest).filter((one) => !documents.some(({ number }) => number === one.number));
  const followers = await present(first(unread, READ.followers), reader.load);
  const others = await present([...documents, ...followers], (one) => recordOf(search, one, isWithdrawn));
  const mentions = await mentionsOf(search, reader, chosen[0]!, isWithdrawn);
  return withUpdates(search, chosen, [...others, ...mentions].filter(isStatement));
}

/** The records that plainly bear on a prompt, the lessons first. */
export async function recordsFor(search: PromptSearch): Promise<MemoryRecord[]> {
  const reader = readerFor(search.context, search.session, search.project);
  return [...await lessonsFor(search, reader), ...await passagesFor(search, reader)];
}
