/**
 * The user's own facts whose changes are told without any word of the question: "I moved to Ghent" answers "where do I
 * live". Another person's change has at least that person's name.
 * @module
 */
import { stemOf } from "./english.ts";

const I = String.raw`\b[Ii](?:['’](?:ve|m))?(?: (?:have|am|just|now|\w+ly))*`;
const MOVED = String.raw`(?:[Mm]ov|[Rr]elocat)(?:ed|ing)(?: house| back| from \w+(?: \w+)?)? to (?:the )?[A-ZÀ-Þ]`;
/** "We moved to Postgres" is not about where anyone lives, so a move without "I" needs one of these words. */
const HOUSE = String.raw`\b(?:house|flat|apartment|boxes|family|neighbou?r\w*|city|town|rent|movers)\b`;

/** The words that ask for each fact, and how its change is told. */
const OWN_FACTS = Object.entries({
  "live address": `${I} ${MOVED}|^(?=.*${HOUSE}).*${MOVED}`,
  "work job employer": `${I} (?:join(?:ed|ing)|start(?:ed|ing)? at|(?:was|got) hired (?:at|by)) [A-ZÀ-Þ]`,
  "manager boss": `${I} report(?:ing)? to [A-ZÀ-Þ]`,
}).map(([words, told]) => ({ terms: words.split(" ").map(stemOf), told: new RegExp(told) }));

/** If a question's subjects only ask for one of these facts, the pattern of a sentence that tells of its change. */
export function ownChangeFor(subjects: { term: string }[]): RegExp | undefined {
  return OWN_FACTS.find(({ terms }) => subjects.length > 0 && subjects.every(({ term }) => terms.includes(term)))?.told;
}
