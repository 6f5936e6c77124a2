/** A session or note still says what a page has since replaced, or what a retired lesson said. This finds that. @module */
import { roleAt } from "../../recall/passages.ts";
import type { RankedDocument } from "../../recall/rank.ts";
import type { LoadedDocument } from "../../recall/ranked_document.ts";
import { announcesChange } from "../../recall/tense.ts";
import { sentencesOf } from "../../sessions/retelling.ts";
import type { Sentence } from "./excerpt.ts";
import { subjectTermsOf } from "./relevance.ts";

/** The share of a withdrawn line's words that a sentence must have to say the same. */
const SAME = 0.8;
const UNTIL = /Until (\d{4}-\d\d-\d\d): /;

/** Whether a document has a replaced line, or is a retired lesson. */
export function hasOutdatedText({ entry: { kind, shapes } }: RankedDocument): boolean {
  return kind !== "session" && Array.from(shapes, (_, at) => roleAt(shapes, at)).includes("outdated");
}

/** Tells whether a sentence, written on a day, says what has been withdrawn since. */
export type IsWithdrawn = (sentence: Sentence, day: string) => boolean;

/** Makes that test from the outdated text in these documents. */
export function withdrawalsIn(documents: LoadedDocument[]): IsWithdrawn {
  const lines = documents.flatMap(({ document: { sections } }) => {
    const inForce = sections.filter(({ role }) => role === "text").flatMap(({ text }) => subjectTermsOf(text));
    return sections.filter(({ role }) => role === "outdated").flatMap(({ text }) => sentencesOf(text)).map((line) => {
      const terms = subjectTermsOf(line.replace(UNTIL, ""));
      const old = terms.filter((term) => !inForce.includes(term));
      return { terms, old, until: UNTIL.exec(line)?.[1], isChange: announcesChange(line) };
    });
  }).filter(({ terms, old }) => terms.length > 1 && old.length > 0);
  return ({ text, terms: own }, day) =>
    lines.some(({ terms, old, until = day, isChange }) =>
      day <= until && [terms, old].every((some) => some.filter((term) => own.has(term)).length >= SAME * some.length) &&
      // A sentence that tells of the change names the old value too.
      (isChange || !announcesChange(text))
    );
}
