import { placeOf } from "./passages.ts";
import type { Reading } from "./reading.ts";
import { bestPassages, roleWeight } from "./score.ts";
import { plainTermsOf } from "./term_writer.ts";

const PASSAGES_READ = 4;
const STOP_WORD_WORTH = 1.5;

/**
 * What a document gains for being worded like the question, which the index cannot tell. Each two words that are
 * neighbours in both add the worth of the commoner.
 */
export async function wordingScore(reading: Reading, wording: string[], worth: Map<string, number>): Promise<number> {
  const { entry: { shapes }, matches, passagesIn } = reading;
  const pairs = wording.slice(1).map((term, at) => [wording[at]!, term]);
  const shares = pairs.map(() => 0);
  for (const passage of bestPassages(shapes, matches, PASSAGES_READ)) {
    const { section, piece } = placeOf(shapes, passage);
    const terms = ` ${plainTermsOf((await passagesIn(section))[piece] ?? "")}`;
    for (const [at, pair] of pairs.entries()) {
      if (terms.includes(` ${pair.join(" ")} `)) shares[at] = Math.max(shares[at]!, roleWeight(shapes, passage));
    }
  }
  const worthOf = (term: string): number => worth.get(term) ?? STOP_WORD_WORTH;
  return pairs.reduce((score, pair, at) => score + shares[at]! * Math.min(...pair.map(worthOf)), 0);
}
