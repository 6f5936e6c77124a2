/** Finds a text in the forms that Kevin, editors and people give it. @module */
import { fold, type FoldedForm, foldedForms, foldedText, unfoldedSpan } from "../../home/redaction/fold.ts";
import { mergeSpans, occurrences, type Span } from "../../home/redaction/span.ts";
import { oneLine, slug, untruncatedSlug } from "../../home/text.ts";
import { decodeEscapes } from "./escapes.ts";

/** Finds every occurrence of a text in some content, in order. */
export type Finder = (content: string) => Span[];

/** A prefix reveals the text once it is half the text's length. These are the bounds on that length. */
const REVEALING_PREFIX = { min: 8, max: 16 };

/** The ways in which a program writes a text that neither folding nor `decodeEscapes` undoes. */
function encodings(text: string): string[] {
  const plain = text.replaceAll("\r\n", "\n").toWellFormed();
  return [
    JSON.stringify(plain).slice(1, -1),
    new URLSearchParams({ q: plain }).toString().slice(2),
    // A file's name has only the start of a long slug.
    ...slug(plain, "") === untruncatedSlug(plain) ? [] : [slug(plain, "")],
  ];
}

/** Finds the places where a line was truncated with `…` partway through the text. */
function truncatedOccurrences(content: string, text: string): Span[] {
  const length = Math.min(REVEALING_PREFIX.max, Math.max(REVEALING_PREFIX.min, Math.ceil(text.length / 2)));
  return (text.length > length ? occurrences(content, text.slice(0, length)) : []).flatMap(([start]): Span[] => {
    const at = content.slice(start, start + text.length + 1).indexOf("…");
    return at >= length && text.startsWith(content.slice(start, start + at).trimEnd()) ? [[start, start + at + 1]] : [];
  });
}

function foldedOccurrences(content: string, forms: FoldedForm[]): Span[] {
  const folded = fold(content);
  const searched = foldedText(folded.codes);
  const spans: Span[] = [];
  for (const { text, rule } of forms) {
    for (let at = searched.indexOf(text); at >= 0; at = searched.indexOf(text, at + 1)) {
      const span = unfoldedSpan(content, folded, [at, at + text.length], rule);
      if (span) spans.push(span);
    }
  }
  return spans;
}

/** Lowers the case without moving any offset. By itself, `toLowerCase` makes U+0130 two characters. */
function lowerCase(text: string): string {
  return text.replaceAll("\u0130", "i").toLowerCase();
}

/** A finder for a text in any spelling that later captures are checked for, and also where it is encoded or cut short. */
export function textFinder(text: string): Finder {
  const [forms, exact, line] = [foldedForms(text), new Set([text, ...encodings(text)]), lowerCase(oneLine(text))];
  const find = (content: string): Span[] => [
    ...foldedOccurrences(content, forms),
    ...[...exact].flatMap((spelling) => occurrences(content, spelling)),
    ...content.includes("…") ? truncatedOccurrences(lowerCase(content), line) : [],
  ];
  return (content) => {
    const decoded = decodeEscapes(content);
    const encoded = decoded &&
      find(decoded.text).map(([start, end]): Span => [decoded.origins[start]!, decoded.origins[end]!]);
    return mergeSpans(content, find(content).concat(encoded ?? []));
  };
}

/** Whether a text is a short name, which stays where it is written in lower case. */
export function staysInLowerCase(text: string): boolean {
  return foldedForms(text)[0]?.rule === "capital";
}
