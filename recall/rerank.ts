/** Reorders the best documents by word order and time phrases, which the index does not store. @module */
import { hasTimePhrase } from "./english.ts";
import { locatePassage } from "./passages.ts";
import { byScore } from "./rank.ts";
import type { LoadedDocument } from "./ranked_document.ts";
import { bestPassages, roleWeight, windowScore } from "./score.ts";
import { plainTermsOf } from "./terms.ts";

const PASSAGES_READ = 4;
const STOP_WORD_WEIGHT = 1.5;
const EVENT_WEIGHT = 0.5;

/** A document with the text of its best passages. */
interface WithTexts extends LoadedDocument {
  texts: [passage: number, text: string][];
}

async function withTexts(loaded: LoadedDocument): Promise<WithTexts> {
  const { entry: { shapes }, matches, passagesIn } = loaded;
  const texts: WithTexts["texts"] = [];
  for (const passage of bestPassages(shapes, matches, PASSAGES_READ)) {
    const { section, piece } = locatePassage(shapes, passage);
    texts.push([passage, (await passagesIn(section))[piece] ?? ""]);
  }
  return { ...loaded, texts };
}

/** Scores each pair of words that is adjacent in both the question and a passage, by the lower of their two weights. */
function pairScore({ entry, texts }: WithTexts, phrase: string[], weights: Map<string, number>): number {
  const pairs = phrase.slice(1).map((term, at) => [phrase[at]!, term]);
  const shares = pairs.map(() => 0);
  for (const [passage, text] of texts) {
    const terms = ` ${plainTermsOf(text)}`;
    for (const [at, pair] of pairs.entries()) {
      if (terms.includes(` ${pair.join(" ")} `)) shares[at] = Math.max(shares[at]!, roleWeight(entry.shapes, passage));
    }
  }
  const weightOf = (term: string): number => weights.get(term) ?? STOP_WORD_WEIGHT;
  return pairs.reduce((score, pair, at) => score + shares[at]! * Math.min(...pair.map(weightOf)), 0);
}

/** A bonus for passages with a time phrase, which tend to report an event where others only mention its subject. */
function eventScore({ entry, matches, texts }: WithTexts): number {
  const events = texts.filter(([, text]) => hasTimePhrase(text));
  return EVENT_WEIGHT * Math.max(0, ...events.map(([passage]) => windowScore(entry.shapes, matches, passage)));
}

/** The documents in their final order. `phrase` has the terms of the question's plain words, in order. */
export async function rerank(
  loaded: LoadedDocument[],
  phrase: string[],
  weights: Map<string, number>,
): Promise<LoadedDocument[]> {
  const rescored = (ranked: WithTexts[], gain: (document: WithTexts) => number): WithTexts[] =>
    ranked.map((document) => ({ ...document, score: document.score + gain(document) })).sort(byScore);
  const ranked = rescored(
    await Promise.all(loaded.map(withTexts)),
    (one) => pairScore(one, phrase, weights),
  );
  // The best match stays first. Pages seldom have time phrases, so sessions only swap places with other sessions.
  const mayMove = ({ entry }: WithTexts, place: number): boolean => place > 0 && entry.kind === "session";
  const moved = rescored(ranked.filter(mayMove), eventScore);
  return ranked.map((document, place) => mayMove(document, place) ? moved.shift()! : document);
}
