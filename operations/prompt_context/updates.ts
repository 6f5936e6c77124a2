/**
 * Keeps an old value of a fact from being given alone. A change is often told in few of the prompt's words, so a later
 * statement needs no score of its own, only a sign of change. The model is left to judge it.
 * @module
 */
import { announcesChange, hintsAtChange } from "../../recall/tense.ts";
import { splitWords } from "../../recall/terms.ts";
import { type Value, valuesIn } from "../../recall/values.ts";
import { presenceIn } from "./excerpt.ts";
import type { MemoryRecord, PromptSearch } from "./records.ts";
import { subjectTermsOf } from "./relevance.ts";

/** What each sign that a statement replaces an earlier one counts for. */
const SIGNS = {
  /** For having all of the prompt's words that the earlier one has. */
  subject: 2.5,
  announced: 1,
  hinted: 0.5,
  /** A new value in the old one's slot, as $39 for $29; a name for a name; a weekday for a date; any other. */
  sameSlot: 1.5,
  sameKind: 1,
  otherFigure: 0.5,
  otherValue: 0.25,
  /** The old value, beside a new one or a word of change. */
  contrast: 1.25,
};
/** What the signs must add up to. */
const NEEDED = 1.7;
/** How many of a record's names or words are taken as its answer. */
const MAX_ANSWERS = 2;

const timeOf = ({ loaded, around }: MemoryRecord): number => loaded.document.sections[around.best.section]!.time ?? 0;

const isSame = (a: MemoryRecord, b: MemoryRecord): boolean => a.around.best.text === b.around.best.text;

/** A record's names and numbers, other than those in the prompt. */
function valuesOf({ found }: PromptSearch, { around }: MemoryRecord): Value[] {
  return valuesIn(around.best.text).filter(({ terms }) => !terms.split(" ").every((one) => found.query.terms.has(one)));
}

const hasValue = ({ around }: MemoryRecord, { terms }: Value): boolean =>
  terms.split(" ").every((term) => around.best.terms.has(term));

/** The words that a record gives as its answer: its names, or else the few that it adds to the prompt, such as "vim". */
export function answerIn(search: PromptSearch, record: MemoryRecord): string {
  const values = valuesOf(search, record);
  const names = values.filter(({ isName }) => isName).slice(0, MAX_ANSWERS).map(({ written }) => written);
  if (values.length > 0) return names.join(" ");
  const words = splitWords(record.around.best.text).map(({ text }) => text)
    .filter((word) => search.relevance.newWordsIn(word) > 0);
  return words.length <= MAX_ANSWERS ? words.join(" ") : "";
}

function likeness(one: Value, other: Value): number {
  if (one.slots.some((slot) => other.slots.includes(slot))) return SIGNS.sameSlot;
  return one.kind === other.kind ? SIGNS.sameKind : one.isName || other.isName ? 0 : SIGNS.otherFigure;
}

function signsOfChange(search: PromptSearch, earlier: MemoryRecord, later: MemoryRecord): number {
  const [{ relevance }, { best }] = [search, later.around];
  // What one repository switched to says nothing of another.
  if (earlier.loaded.isFavoured && !later.loaded.isFavoured && later.loaded.document.isLinked) return 0;
  const old = valuesOf(search, earlier);
  const fresh = valuesOf(search, later).filter((value) => !hasValue(earlier, value));
  const likenesses = fresh.flatMap((value) => old.map((one) => likeness(value, one)));
  const novelty = Math.max(fresh.length > 0 ? SIGNS.otherValue : 0, ...likenesses);
  const cue = announcesChange(best.text) ? SIGNS.announced : hintsAtChange(best.text) ? SIGNS.hinted : 0;
  const namesOld = subjectTermsOf(answerIn(search, earlier)).some((term) => best.terms.has(term));
  if (novelty + cue < SIGNS.hinted || (!namesOld && relevance.tellingWordsIn(presenceIn([best])) === 0)) return 0;
  const [own, whole] = [best, earlier.around.best].map((one) => relevance.weightOf(presenceIn([one])));
  return SIGNS.subject * Math.min(1, own! / (whole! || 1)) + novelty + cue + (namesOld ? SIGNS.contrast : 0);
}

/** The later statements that may replace a record: the likeliest, then the likeliest to replace that, and so on. */
function updatesOf(search: PromptSearch, record: MemoryRecord, statements: MemoryRecord[]): MemoryRecord[] {
  const [likeliest] = statements.filter((one) => timeOf(one) > timeOf(record) && !isSame(one, record))
    .map((one) => ({ one, signs: signsOfChange(search, record, one) })).filter(({ signs }) => signs >= NEEDED)
    .sort((a, b) => b.signs - a.signs || timeOf(b.one) - timeOf(a.one));
  return likeliest ? [likeliest.one, ...updatesOf(search, likeliest.one, statements)] : [];
}

/** The records, each followed by the first and the last of the statements that may have replaced it. */
export function withUpdates(search: PromptSearch, records: MemoryRecord[], statements: MemoryRecord[]): MemoryRecord[] {
  const all = records.flatMap((record) => {
    const updates = updatesOf(search, record, statements).map((one) => ({ ...one, isUpdate: true }));
    return [record, ...updates.slice(0, 1), ...updates.slice(1).slice(-1)];
  });
  return all.filter((one, at) => all.findIndex((other) => isSame(one, other)) === at);
}
