/** Finds the sentences in which a document speaks of a question's subject. @module */
import { coverage, type Subject } from "./coverage.ts";
import { wordWeight } from "./english.ts";
import { announcesChangeAbroad } from "./languages/detect.ts";
import { ownChangeFor } from "./own_facts.ts";
import { locatePassage, roleAt } from "./passages.ts";
import { dayAt } from "./rank.ts";
import type { LoadedDocument } from "./ranked_document.ts";
import { bestPassages } from "./score.ts";
import { announcesChange, changeTermsOf, hintsAtChange, isOrder, looksBack } from "./tense.ts";
import { plainTermsOf, termsOf } from "./terms.ts";
import type { Topic } from "./topic.ts";
import { type Value, valuesIn } from "./values.ts";

/** A sentence, or a line of a list, with a word of the question. */
export interface Statement {
  document: LoadedDocument;
  passage: number;
  text: string;
  /** When it was written. It is `""` for a line that is out of date, which comes before any other. */
  day: string;
  time: number;
  coverage: number;
  /** How plainly it, or a sentence beside it, says that something changed. */
  change?: "announced" | "hinted";
  terms: Set<string>;
  /** Its names and numbers, other than those in the question. */
  values: Value[];
}

const PASSAGES_READ = 4;
/** How much a word counts when it is in the title or a sentence nearby, and not in the sentence itself. */
const NEARBY = 0.8;
/** How much "free" counts in a sentence that has only "the trial". */
const IMPLIED = 0.5;
/** The coverage that a sentence needs by itself. */
const MIN_OWN_COVERAGE = 0.3;
const SENTENCE_BREAK = /(?<=[.!?])(?<!\b(?:Dr|Mrs?|Ms|St|e\.g|i\.e)\.)\s+|(?<=[。！？])|\n+/;

const termSet = (text: string): Set<string> => new Set(termsOf(text).match(/\S+/g));
const isQuestion = (sentence: string): boolean => /[?？؟]\s*$/.test(sentence);

/** Whether a sentence has the last word of a compound with no other word in front: "the plan", not "the basic plan". */
function standsAlone(head: string | undefined, sentence: string): boolean {
  const words = head ? plainTermsOf(sentence).split(" ") : [];
  return words.some((word, at) => word === head && (at === 0 || wordWeight(words[at - 1]!) === 0));
}

function changeIn(text: string, terms: Set<string>, subjects: Subject[]): Statement["change"] {
  if (announcesChange(text) || announcesChangeAbroad(text)) return "announced";
  if (!hintsAtChange(text)) return undefined;
  // "Joined" is more than a hint in a question about work.
  return subjects.some(({ term }) => changeTermsOf(term).some((other) => terms.has(other))) ? "announced" : "hinted";
}

/** The statements in a document's best passages and its last matching one, in the order of the text. */
export async function statementsIn(document: LoadedDocument, { subjects, things, heads }: Topic): Promise<Statement[]> {
  const { entry, matches } = document;
  const isAsked = (term: string): boolean => subjects.some(({ terms }) => terms.has(term));
  const ownChange = ownChangeFor(subjects);
  const title = termSet(roleAt(entry.shapes, 0) === "title" ? (await document.passagesIn(0))[0] ?? "" : "");
  const last = Math.max(0, ...matches.map(({ passages }) => passages.at(-1)!));
  const passages = new Set([...bestPassages(entry.shapes, matches, PASSAGES_READ), document.passage, last]);
  const statements: Statement[] = [];
  for (const passage of [...passages].sort((a, b) => a - b)) {
    const role = roleAt(entry.shapes, passage);
    if (role !== "text" && role !== "outdated") continue;
    const { section, piece } = locatePassage(entry.shapes, passage);
    const sentences = ((await document.passagesIn(section))[piece] ?? "").split(SENTENCE_BREAK);
    const terms = sentences.map(termSet);
    for (const [at, text] of sentences.entries()) {
      const own = terms[at]!;
      if (isQuestion(text) || /^#+ /.test(text)) continue;
      const isOwnChange = ownChange?.test(text);
      if (isOwnChange) subjects.forEach(({ term }) => own.add(term));
      const presence = (term: string): number => own.has(term) ? 1 : standsAlone(heads.get(term), text) ? IMPLIED : 0;
      if (coverage(subjects, presence) < MIN_OWN_COVERAGE) continue;
      // The items of a list are separate facts.
      const near = /^\s*[-*+] /.test(text) ? [at] : [at - 1, at, at + 1].filter((other) => sentences[other]);
      const isNear = (term: string): boolean => title.has(term) || near.some((other) => terms[other]!.has(term));
      const nearness = (term: string): number => Math.max(presence(term), isNear(term) ? NEARBY : 0);
      // A synonym is not enough: "pay" may be a salary, or PayPal.
      if (!things.some(({ terms }) => terms.entries().some(([term, share]) => share === 1 && nearness(term)))) continue;
      const told = near.map((other) => sentences[other]!).filter((sentence) => !isQuestion(sentence)).join("\n");
      const change = role === "outdated" ? undefined : isOwnChange ? "announced" : changeIn(told, own, subjects);
      if (!change && (looksBack(text) || (entry.kind === "session" && isOrder(text)))) continue;
      statements.push({
        document,
        passage,
        text,
        day: role === "outdated" ? "" : dayAt(entry, passage),
        time: document.document.sections[section]?.time || 0,
        coverage: coverage(subjects, nearness),
        change,
        terms: own,
        values: valuesIn(change ? told : text.replace(/^.*?~~/, "")).filter(({ terms }) =>
          !terms.split(" ").every(isAsked)
        ),
      });
    }
  }
  return statements;
}
