/** Puts first the document that has the value of a changing fact that a question asks for. @module */
import { passageCoverage, type Subject } from "./coverage.ts";
import type { RecallQuery } from "./query.ts";
import { dayAt, isOutdated } from "./rank.ts";
import type { LoadedDocument } from "./ranked_document.ts";
import { type Statement, statementsIn, type Topic } from "./statements.ts";
import { changeTermsOf, type Tense } from "./tense.ts";

/** What a word counts for if it names the kind of answer, which the answer itself seldom repeats. */
const ATTRIBUTE_WEIGHT = 0.4;
/** The shares of the best coverage that make a statement a full, a good and a partial match. */
const [FULL, GOOD, PARTIAL] = [0.9, 0.75, 0.65];
/** With no statement of this coverage, the home does not hold the fact in a way that can be followed. */
const MIN_COVERAGE = 0.5;

/**
 * Tells the things that a question is about from the words that ask something of them, and weights them for that. A word
 * such as "venue" in "the wedding venue" or "day" in "which day" counts little. A word with words of its own for a
 * change counts as much as the thing, so that neither "Ann moved house" nor "Bob works at Initech" is about Ann's work.
 */
function topicOf(subjects: Subject[], phrase: string[]): Topic {
  const isSubject = (term?: string): boolean => subjects.some((subject) => subject.term === term);
  const isState = ({ term }: Subject): boolean => changeTermsOf(term).length > 0;
  const isAttribute = (subject: Subject): boolean => {
    const at = phrase.indexOf(subject.term);
    const [before = "", after] = [phrase[at - 1], phrase[at + 1]];
    return /^(?:what|which|who)$/.test(before) || (isSubject(before) && !isSubject(after) && !isState(subject));
  };
  const things = subjects.filter((subject) => !isState(subject) && !isAttribute(subject));
  if (things.length === 0) return { subjects, things: subjects };
  const rarest = Math.max(...things.map(({ rarity }) => rarity));
  const rarityOf = (subject: Subject): number =>
    isAttribute(subject)
      ? Math.min(rarest, subject.rarity) * ATTRIBUTE_WEIGHT
      : isState(subject)
      ? rarest
      : subject.rarity;
  return { subjects: subjects.map((subject) => ({ ...subject, rarity: rarityOf(subject) })), things };
}

/** What is known when a statement is compared with the one that held before it. */
interface Comparison {
  /** Its coverage, as a share of the best statement's. */
  share: number;
  /** Whether it has a name or number that no earlier statement has. */
  hasNewValue: boolean;
  /** Whether only the question's tense asks for the current value, so that more evidence is needed. */
  isImplied: boolean;
}

function replaces(later: Statement, earlier: Statement, { share, hasNewValue, isImplied }: Comparison): boolean {
  const namesOldValue = earlier.values.some((value) => later.terms.has(value) || later.values.includes(value));
  const hasValue = earlier.values.length > 0;
  if (later.change && hasNewValue && (hasValue || !isImplied || later.change === "announced")) {
    if (namesOldValue) return share >= PARTIAL / 2;
    return share >= PARTIAL && (!earlier.change || later.coverage >= earlier.coverage * FULL);
  }
  if (later.change === "announced") {
    return share >= (namesOldValue ? PARTIAL : earlier.change ? FULL : GOOD) && (!isImplied || later.coverage >= GOOD);
  }
  if (isImplied) return hasValue && hasNewValue && later.coverage >= FULL;
  if (hasNewValue) return share >= (earlier.change ? FULL : GOOD);
  return share >= FULL && (later.change !== undefined || (!hasValue && !earlier.change));
}

/** Of statements in the order of time, those that each held for a while. */
function successionOf(statements: Statement[], tense: Tense): Statement[] {
  const best = Math.max(...statements.map(({ coverage }) => coverage));
  if (best < MIN_COVERAGE) return [];
  const succession: Statement[] = [];
  const seen = new Set<string>();
  for (const statement of statements) {
    const [held, share] = [succession.at(-1), statement.coverage / best];
    const hasNewValue = statement.values.some((value) => !seen.has(value));
    const isImplied = tense === "present";
    if (held ? replaces(statement, held, { share, hasNewValue, isImplied }) : share >= GOOD) {
      succession.push(statement);
    }
    if (share >= PARTIAL) statement.terms.forEach((term) => seen.add(term));
  }
  return succession;
}

function askedFor(statements: Statement[], tense: Tense): Statement | undefined {
  const succession = successionOf(statements, tense);
  const last = succession.at(-1);
  if (!last) return undefined;
  if (tense === "original") return succession.find(({ values }) => values.length > 0) ?? succession[0];
  if (tense === "previous") return succession.findLast(({ day }) => day < last.day);
  if (last.day && (succession.length > 1 || (tense === "now" && last.change))) return last;
  // Nothing changed, so the ranking stands unless the question asks for the newest in so many words.
  return statements.findLast(({ day, coverage }) => tense === "now" && day && coverage >= last.coverage * FULL);
}

/** The documents, with the one that has the value asked for moved to the front and set to show it. */
export async function askedValueFirst(
  documents: LoadedDocument[],
  subjects: Subject[],
  { tense, phrase }: RecallQuery,
): Promise<LoadedDocument[]> {
  if (!tense) return documents;
  const topic = topicOf(subjects, phrase);
  // What one repository switched to says nothing of another.
  const bears = ({ isFavoured, document }: LoadedDocument): boolean =>
    !documents[0]!.isFavoured || isFavoured || !document.isLinked;
  // Of two statements from one day, that of the better document counts as the later.
  const statements = await Promise.all(
    documents.filter(bears).reverse().map((document) => statementsIn(document, topic)),
  );
  const answer = askedFor(statements.flat().sort((a, b) => a.day < b.day ? -1 : a.day > b.day ? 1 : 0), tense);
  if (!answer) return documents;
  const { document, passage, text } = answer;
  return [{ ...document, passage, focus: text }, ...documents.filter((other) => other !== document)];
}

/** The share of a source's coverage that a page needs to outrank it, and that of any other older session or note. */
const [OF_SOURCE, OF_OLDER] = [0.6, 0.95];
const OF_OUTDATED = 0.5;

/** Moves each document up to just before the first one that it outranks. */
function promoted(
  documents: LoadedDocument[],
  outranks: (lower: LoadedDocument, higher: LoadedDocument) => boolean,
): LoadedDocument[] {
  const order: LoadedDocument[] = [];
  for (const document of documents) {
    const at = order.findIndex((higher) => outranks(document, higher));
    order.splice(at < 0 ? order.length : at, 0, document);
  }
  return order;
}

/**
 * Moves a compiled page above the sessions and notes that it supersedes, and pages and lessons in force above those
 * that are out of date. Neither moves if it says much less about the question.
 */
export function inForceFirst(documents: LoadedDocument[], subjects: Subject[]): LoadedDocument[] {
  const covers = (one: LoadedDocument, other: LoadedDocument, share: number): boolean =>
    passageCoverage(subjects, one) > 0 && passageCoverage(subjects, one) >= share * passageCoverage(subjects, other);
  const pagesFirst = promoted(documents, (page, raw) => {
    const { sources } = page.document;
    if (sources.length === 0 || !["session", "note"].includes(raw.entry.kind)) return false;
    const isOlder = dayAt(raw.entry, raw.passage) <= dayAt(page.entry, page.passage);
    return isOlder && covers(page, raw, sources.includes(raw.path) ? OF_SOURCE : OF_OLDER);
  });
  return promoted(
    pagesFirst,
    (one, old) =>
      isOutdated(old) && !isOutdated(one) && ["page", "lesson"].includes(one.entry.kind) &&
      covers(one, old, OF_OUTDATED),
  );
}
