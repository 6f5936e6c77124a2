/** Finds a text in the forms that Kevin, editors and people give it. @module */
import { occurrences, type Span } from "../../home/redaction/span.ts";
import { oneLine, withoutImports } from "../../home/text.ts";

/** A shorter text in other capitals may be another word, as `will` is beside `Will`. */
const MIN_ANY_CASE = 8;

/** A start of the text gives it away from half its length on, within these bounds. */
const TELLING_START = { least: 8, most: 16 };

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
    // As in a captured web page.
    plain.replace(/[\\*_`[\]]/g, "\\$&"),
  ];
}

/** Lower case with every character in its place: U+0130 would grow, and a sigma would depend on its neighbour. */
function folded(text: string): string {
  return text.replaceAll("\u0130", "i").toLowerCase().replaceAll("ς", "σ");
}

/** Where a line was cut short with `…` in the middle of the text. */
function cutOff(content: string, text: string): Span[] {
  const length = Math.min(TELLING_START.most, Math.max(TELLING_START.least, Math.ceil(text.length / 2)));
  return (text.length > length ? occurrences(content, text.slice(0, length)) : []).flatMap(([start]): Span[] => {
    const at = content.slice(start, start + text.length + 1).indexOf("…");
    return at >= length && text.startsWith(content.slice(start, start + at).trimEnd()) ? [[start, start + at + 1]] : [];
  });
}

/** A function that gives each place where some content has `text`. */
export function finder(text: string, isAnyCase: boolean = text.length >= MIN_ANY_CASE): (content: string) => Span[] {
  const fold = isAnyCase ? folded : (content: string): string => content;
  const [wanted, line] = [[...new Set(spellings(text).map(fold))], fold(oneLine(text))];
  return (given) => {
    const content = fold(given);
    const spans = [...wanted.flatMap((spelling) => occurrences(content, spelling)), ...cutOff(content, line)];
    return [...new Map(spans.map((span) => [span[1], span])).values()];
  };
}
