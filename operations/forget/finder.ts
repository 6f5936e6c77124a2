/** Finds a text in the forms that Kevin, editors and people give it. @module */
import { occurrences, type Span } from "../../home/redaction/span.ts";
import { oneLine, withoutImports } from "../../home/text.ts";

/** A shorter text is matched in its exact case, because another case may be another word, as with `Will` and `will`. */
const MIN_LENGTH_TO_IGNORE_CASE = 8;

/** A prefix reveals the text once it is half the text's length. These are the bounds on that length. */
const REVEALING_PREFIX = { min: 8, max: 16 };

function spellings(text: string): string[] {
  const plain = text.replaceAll("\r\n", "\n").toWellFormed();
  return [
    text,
    plain,
    plain.replaceAll("\n", "\r\n"),
    oneLine(plain),
    plain.normalize("NFC"),
    plain.normalize("NFD"),
    withoutImports(plain).replace(/^\u200B/, ""),
    encodeURIComponent(plain),
    JSON.stringify(plain).slice(1, -1),
    // A captured web page has its markdown characters escaped.
    plain.replace(/[\\*_`[\]]/g, "\\$&"),
  ];
}

/**
 * Lowers the case without moving any offset. By itself, `toLowerCase` makes U+0130 two characters, and picks a sigma by
 * its neighbours.
 */
function foldCase(text: string): string {
  return text.replaceAll("\u0130", "i").toLowerCase().replaceAll("ς", "σ");
}

/** Finds the places where a line was truncated with `…` partway through the text. */
function truncatedOccurrences(content: string, text: string): Span[] {
  const length = Math.min(REVEALING_PREFIX.max, Math.max(REVEALING_PREFIX.min, Math.ceil(text.length / 2)));
  return (text.length > length ? occurrences(content, text.slice(0, length)) : []).flatMap(([start]): Span[] => {
    const at = content.slice(start, start + text.length + 1).indexOf("…");
    return at >= length && text.startsWith(content.slice(start, start + at).trimEnd()) ? [[start, start + at + 1]] : [];
  });
}

/** Returns a function that finds every occurrence of `text` in some content. */
export function textFinder(
  text: string,
  ignoresCase: boolean = text.length >= MIN_LENGTH_TO_IGNORE_CASE,
): (content: string) => Span[] {
  const fold = ignoresCase ? foldCase : (content: string): string => content;
  const [wanted, line] = [[...new Set(spellings(text).map(fold))], fold(oneLine(text))];
  return (given) => {
    const content = fold(given);
    const spans = [
      ...wanted.flatMap((spelling) => occurrences(content, spelling)),
      ...truncatedOccurrences(content, line),
    ];
    return [...new Map(spans.map((span) => [span[1], span])).values()];
  };
}
