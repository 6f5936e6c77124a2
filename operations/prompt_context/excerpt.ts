/** Cuts a short quotation from the current, redacted text of a document. @module */
import type { Redact } from "../../home/redaction/mod.ts";
import { oneLine } from "../../home/text.ts";
import type { Document } from "../../recall/document.ts";
import { snippetOf } from "../../recall/hit.ts";
import { locatePassage } from "../../recall/passages.ts";
import type { LoadedDocument } from "../../recall/ranked_document.ts";
import { termsOf } from "../../recall/terms.ts";
import { sentencesOf } from "../../sessions/retelling.ts";
import type { Given } from "./given.ts";
import type { Presence, Relevance } from "./relevance.ts";

/** A sentence with fewer words of substance, such as "Noted", only acknowledges the turn before it. */
const MIN_ANSWER_WORDS = 3;

/** A sentence, or a line. */
export interface Sentence {
  text: string;
  terms: Set<string>;
  /** The index of its section. */
  section: number;
  /** Whether it is in the passage that matched, and not beside it. */
  isOwn: boolean;
}

/** The text around a match. */
export interface Surroundings {
  sentences: Sentence[];
  /** The sentence that matches best. */
  best: Sentence;
}

/** How far some sentences have a term. */
export function presenceIn(sentences: Sentence[]): Presence {
  return (term) => Math.max(0, ...sentences.map(({ terms, isOwn }) => terms.has(term) ? isOwn ? 1 : 0.8 : 0));
}

function sentencesIn(text: string | undefined, section: number, isOwn: boolean): Sentence[] {
  return sentencesOf(text ?? "").map(oneLine).filter(Boolean)
    .map((text) => ({ text, terms: new Set(termsOf(text).split(" ")), section, isOwn }));
}

/**
 * The sentences of a document's matching passage and of those beside it, with a file's title and matching fields.
 * Text that is out of date, retells memory or came from outside is left out, and so is any that `isWithdrawn`.
 */
export async function surroundingsOf(
  loaded: LoadedDocument,
  relevance: Relevance,
  redact: Redact,
  isWithdrawn: (sentence: Sentence) => boolean,
): Promise<Surroundings | undefined> {
  const { document: { sections, kind }, entry, passage, focus } = loaded;
  const passagesIn = async (at: number): Promise<string[]> =>
    sections[at]?.role === "text" && !sections[at].text.includes("<untrusted") ? await loaded.passagesIn(at) : [];
  const { section, piece } = locatePassage(entry.shapes, passage);
  const own = await passagesIn(section);
  if (own[piece] === undefined) return undefined;
  // The lines about a turn's work are not the speaker's, and a subagent's report among them may quote the web.
  const spoken = async (text: string | undefined, at: number, isOwn: boolean): Promise<Sentence[]> => {
    const said = text && sections[at]!.said !== undefined ? oneLine(await redact(sections[at]!.said)) : undefined;
    return sentencesIn(text, at, isOwn).filter((one) => said?.includes(one.text) ?? true);
  };
  const beside = async (step: 1 | -1): Promise<Sentence[]> =>
    own[piece + step] !== undefined
      ? await spoken(own[piece + step], section, false)
      : await spoken((await passagesIn(section + step)).at(step > 0 ? 0 : -1), section + step, false);
  const weightOf = (sentence: Sentence): number => relevance.weightOf(presenceIn([sentence]));
  const body = [...await beside(-1), ...await spoken(own[piece], section, true), ...await beside(1)]
    .filter((sentence) => !isWithdrawn(sentence) && (kind === "session" || !sentence.text.startsWith("# ")));
  const labels = async (at: number): Promise<Sentence[]> =>
    kind === "session" ? [] : sentencesIn((await loaded.passagesIn(at)).join(""), at, true);
  // A note's or lesson's file is named after its first words, which would only repeat them.
  const title = (await labels(0)).filter((one) => one.text !== loaded.document.id || kind === "page").slice(0, 1);
  const fields = (await labels(sections.length - 1)).filter((field) => weightOf(field) > 0);
  const inPassage = body.filter(({ isOwn }) => isOwn);
  const best = inPassage.find(({ text }) => focus && oneLine(focus).includes(text) && text.length > 8) ??
    [...inPassage, ...fields].sort((a, b) => weightOf(b) - weightOf(a))[0] ?? title[0];
  return best && { sentences: [...title, ...body, ...fields], best };
}

/** The sentences to show: the best, a file's title, what follows, those with more of the prompt, and then the nearest. */
function inOrderOfUse(
  { kind, sections }: Document,
  { sentences, best }: Surroundings,
  relevance: Relevance,
): Sentence[] {
  const [isFile, isReply] = [kind !== "session", sections[best.section]!.isReply === true];
  const at = sentences.indexOf(best);
  const distance = (one: Sentence): number => Math.abs(sentences.indexOf(one) - at - 0.75);
  const gain = (one: Sentence): number => relevance.weightOf(presenceIn([best, one]));
  // Another turn is worth its room if it may be the answer to the best sentence, or the question that this answers.
  const isOfUse = (one: Sentence): boolean =>
    isFile || one.section === best.section || relevance.weightOf(presenceIn([one])) > 0 ||
    (one.section > best.section
      ? relevance.newWordsIn(one.text) >= MIN_ANSWER_WORDS || best.text.endsWith("?")
      : isReply && one.text.endsWith("?"));
  const nearest = sentences.filter(isOfUse).sort((a, b) => distance(a) - distance(b));
  const adding = nearest.filter((one) => gain(one) > gain(best)).sort((a, b) => gain(b) - gain(a)).slice(0, 2);
  const title = sentences.filter(({ section }) => isFile && section === 0);
  return [...new Set([best, ...title, nearest[0]!, ...adding, ...nearest])];
}

/** A quotation on one line of at most `length` characters, and the sentences that it has. */
export function excerptOf(
  { document }: LoadedDocument,
  around: Surroundings,
  options: { relevance: Relevance; weights: Map<string, number>; length: number; given: Given },
): { text: string; shown: Sentence[] } {
  const { relevance, weights, length, given } = options;
  const [{ kind, sections }, { sentences, best }] = [document, around];
  const texts = new Map<Sentence, string>();
  const joined = (): string =>
    sentences.filter((one) => texts.has(one)).map((one, at, shown) => {
      const [before, { isReply }] = [shown[at - 1], sections[one.section]!];
      const isNewSection = before?.section !== one.section;
      const speaker = kind === "session" && isNewSection && isReply !== undefined ? isReply ? "Agent: " : "User: " : "";
      const gap = !before ? "" : isNewSection ? "¶ " : sentences[sentences.indexOf(one) - 1] === before ? "" : "… ";
      return gap + speaker + texts.get(one);
    }).join(" ");
  for (const [place, sentence] of inOrderOfUse(document, around, relevance).entries()) {
    if (sentence !== best && given.has(sentence.text)) continue;
    // This leaves room for a speaker and a gap.
    const room = length - joined().length - 12;
    if (sentence.text.length <= room) texts.set(sentence, sentence.text);
    else if (place < 3 && room > length / 4) texts.set(sentence, snippetOf(sentence.text, { weights, length: room }));
    else if (place > 4) break;
  }
  return { text: joined(), shown: [...texts.keys()] };
}
