/** Orders the best documents by how their passages are worded, which the index cannot tell. @module */
import { saysWhen } from "./english.ts";
import { placeOf } from "./passages.ts";
import { byScore } from "./rank.ts";
import type { Reading } from "./ranked_document.ts";
import { bestPassages, roleWeight, windowScore } from "./score.ts";
import { plainTermsOf } from "./terms.ts";

const PASSAGES_READ = 4;
const STOP_WORD_WORTH = 1.5;
const EVENT_WEIGHT = 0.5;

/** A document with the text of its best passages. */
interface Leader extends Reading {
  texts: [passage: number, text: string][];
}

async function withTexts(reading: Reading): Promise<Leader> {
  const { entry: { shapes }, matches, passagesIn } = reading;
  const texts: Leader["texts"] = [];
  for (const passage of bestPassages(shapes, matches, PASSAGES_READ)) {
    const { section, piece } = placeOf(shapes, passage);
    texts.push([passage, (await passagesIn(section))[piece] ?? ""]);
  }
  return { ...reading, texts };
}

/** Each two words that are neighbours both in the question and in a passage add the worth of the commoner. */
function pairScore({ entry, texts }: Leader, wording: string[], worth: Map<string, number>): number {
  const pairs = wording.slice(1).map((term, at) => [wording[at]!, term]);
  const shares = pairs.map(() => 0);
  for (const [passage, text] of texts) {
    const terms = ` ${plainTermsOf(text)}`;
    for (const [at, pair] of pairs.entries()) {
      if (terms.includes(` ${pair.join(" ")} `)) shares[at] = Math.max(shares[at]!, roleWeight(entry.shapes, passage));
    }
  }
  const worthOf = (term: string): number => worth.get(term) ?? STOP_WORD_WORTH;
  return pairs.reduce((score, pair, at) => score + shares[at]! * Math.min(...pair.map(worthOf)), 0);
}

/** A turn that says when tells of something that happened, where others only touch on its subject. */
function eventScore({ entry, matches, texts }: Leader): number {
  const events = texts.filter(([, text]) => saysWhen(text));
  return EVENT_WEIGHT * Math.max(0, ...events.map(([passage]) => windowScore(entry.shapes, matches, passage)));
}

/** The documents in their final order. `wording` has the terms of the question's own words, in order. */
export async function byWording(
  readings: Reading[],
  wording: string[],
  worth: Map<string, number>,
): Promise<Reading[]> {
  const rescored = (leaders: Leader[], gain: (leader: Leader) => number): Leader[] =>
    leaders.map((leader) => ({ ...leader, score: leader.score + gain(leader) })).sort(byScore);
  const leaders = rescored(await Promise.all(readings.map(withTexts)), (one) => pairScore(one, wording, worth));
  // The closest match stays first. Pages have no need to say when, so sessions change places only with one another.
  const mayMove = ({ entry }: Leader, place: number): boolean => place > 0 && entry.kind === "session";
  const moved = rescored(leaders.filter(mayMove), eventScore);
  return leaders.map((leader, place) => mayMove(leader, place) ? moved.shift()! : leader);
}
