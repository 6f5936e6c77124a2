import { saysWhen } from "./english.ts";
import { placeOf } from "./passages.ts";
import type { Reading } from "./reading.ts";
import { bestPassages, roleWeight, windowScore } from "./score.ts";
import { plainTermsOf } from "./term_writer.ts";

const PASSAGES_READ = 4;
const STOP_WORD_WORTH = 1.5;
const EVENT_WEIGHT = 1.2;

/**
 * What a document gains for its wording, which the index cannot tell. Each two words that are neighbours both there
 * and in the question add the worth of the commoner. A passage that says when tells of an event, and counts more than
 * one that only touches on its subject.
 */
export async function wordingScore(reading: Reading, wording: string[], worth: Map<string, number>): Promise<number> {
  const { entry: { shapes }, matches, passagesIn } = reading;
  const pairs = wording.slice(1).map((term, at) => [wording[at]!, term]);
  const shares = pairs.map(() => 0);
  let event = 0;
  for (const passage of bestPassages(shapes, matches, PASSAGES_READ)) {
    const { section, piece } = placeOf(shapes, passage);
    const text = (await passagesIn(section))[piece] ?? "";
    const terms = ` ${plainTermsOf(text)}`;
    if (saysWhen(text)) event = Math.max(event, windowScore(shapes, matches, passage));
    for (const [at, pair] of pairs.entries()) {
      if (terms.includes(` ${pair.join(" ")} `)) shares[at] = Math.max(shares[at]!, roleWeight(shapes, passage));
    }
  }
  const worthOf = (term: string): number => worth.get(term) ?? STOP_WORD_WORTH;
  const lead = Math.max(0, EVENT_WEIGHT * event - windowScore(shapes, matches, reading.passage));
  return pairs.reduce((score, pair, at) => score + shares[at]! * Math.min(...pair.map(worthOf)), lead);
}
