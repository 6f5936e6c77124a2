/** Puts first the document that has the value of a changing fact that a question asks for. @module */
import { compareText } from "../home/text.ts";
import { passageCoverage, type Subject } from "./coverage.ts";
import type { RecallQuery } from "./query.ts";
import { dayAt, isOutdated } from "./rank.ts";
import type { LoadedDocument } from "./ranked_document.ts";
import { type Statement, statementsIn } from "./statements.ts";
import type { Tense } from "./tense.ts";
import { topicOf } from "./topic.ts";
import type { Value } from "./values.ts";

/** The shares of the best coverage that make a statement a full and a good match, and the least for one to count. */
const [FULL, GOOD, LEAST] = [0.9, 0.75, 0.45];
/** With no statement of this coverage, the home does not hold the fact in a way that can be followed. */
const MIN_COVERAGE = 0.5;
/** What each sign that a statement replaces an earlier one adds to its coverage. */
const EVIDENCE = {
  announced: 0.5,
  hinted: 0.35,
  /** A new value in the old one's slot: $39 for $29, or "at Hooli" for "at Initech". */
  sameSlot: 0.6,
  /** A new name for a name, or a new number for a number. */
  sameKind: 0.18,
  /** The old value, beside a new one or an announcement. */
  contrast: 0.35,
  /** An earlier change that is plainer or matches better. */
  weakerThanChange: -0.2,
};
/** The evidence that a statement needs. It needs more if only the question's tense asks for the current value. */
const [NEEDED, NEEDED_IF_IMPLIED] = [1.09, 1.2];

const hasValue = ({ terms, values }: Statement, value: Value): boolean =>
  terms.has(value.terms) || values.some(({ terms }) => terms === value.terms);

/** The evidence, beyond its coverage, that a statement with these new values replaces the last of those that held. */
function evidenceOfChange(later: Statement, newValues: Value[], held: Statement[]): number {
  const [earlier, oldValues] = [held.at(-1)!, held.flatMap(({ values }) => values)];
  const hasLike = (isLike: (one: Value, old: Value) => boolean): boolean =>
    newValues.some((one) => oldValues.some((old) => isLike(one, old)));
  const novelty = hasLike((one, old) => one.slots.some((slot) => old.slots.includes(slot)))
    ? EVIDENCE.sameSlot
    : Number(hasLike((one, old) => one.isName === old.isName)) * EVIDENCE.sameKind;
  const namesOldValue = earlier.values.some((value) => hasValue(later, value));
  if (namesOldValue && novelty === 0 && later.change !== "announced") return 0;
  const isWeaker = earlier.change && !namesOldValue &&
    ((!later.change && novelty < EVIDENCE.sameSlot) || later.coverage < earlier.coverage * FULL);
  // A hint of change means little with no new value.
  const cue = later.change ? EVIDENCE[later.change] / (later.change === "hinted" && novelty === 0 ? 2 : 1) : 0;
  return novelty + cue + (namesOldValue ? EVIDENCE.contrast : 0) +
    (isWeaker ? EVIDENCE.weakerThanChange : 0);
}

/** Of statements in the order of time, those that each held for a while. */
function successionOf(statements: Statement[], tense: Tense): Statement[] {
  const best = Math.max(...statements.map(({ coverage }) => coverage));
  if (best < MIN_COVERAGE) return [];
  const held: Statement[] = [];
  const earlier: Statement[] = [];
  for (const statement of statements) {
    const share = statement.coverage / best;
    if (share < LEAST) continue;
    const newValues = statement.values.filter((value) => !earlier.some((other) => hasValue(other, value)));
    const evidence = held.length > 0 ? evidenceOfChange(statement, newValues, held) : -Infinity;
    if (tense === "present" ? statement.coverage + evidence >= NEEDED_IF_IMPLIED : share + evidence >= NEEDED) {
      held.push(statement);
    } else if (share >= GOOD && held.length < 2) {
      // The first statement with a value starts the succession, in place of a mere mention.
      if (!held[0] || (!held[0].change && held[0].values.length === 0 && newValues.length > 0)) held[0] = statement;
    }
    if (share >= GOOD || held.includes(statement)) earlier.push(statement);
  }
  return held;
}

/** Sorts statements oldest first. The name of a note has its time to the millisecond, so it breaks a tie. */
function byTime(a: Statement, b: Statement): number {
  return compareText(a.day, b.day) || a.time - b.time || compareText(a.document.path, b.document.path);
}

function askedFor(statements: Statement[], tense: Tense): Statement | undefined {
  const succession = successionOf(statements, tense);
  const last = succession.at(-1);
  if (!last) return undefined;
  if (tense === "original") return succession.find(({ values }) => values.length > 0) ?? succession[0];
  if (tense === "previous") {
    return succession.findLast((one) => one.day === "" || one.document !== last.document || one.passage < last.passage);
  }
  const isOnlyAnswer = statements.every((one) => one.document === last.document || one.coverage < last.coverage * GOOD);
  if (last.day && (succession.length > 1 || (last.change && (tense === "now" || isOnlyAnswer)))) return last;
  // Nothing changed, so the ranking stands unless the question asks for the newest in so many words.
  if (tense !== "now") return undefined;
  const restates = (one: Statement): boolean =>
    last.values.length === 0 || last.values.some((value) => hasValue(one, value));
  return statements.findLast((one) => one.day && one.coverage >= last.coverage * FULL && restates(one));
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
  const statements = await Promise.all(documents.filter(bears).map((document) => statementsIn(document, topic)));
  const answer = askedFor(statements.flat().sort(byTime), tense);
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
