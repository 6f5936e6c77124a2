import { UNKNOWN } from "./unknown.ts";

/** A longer range is treated as unknown, apart from its two ends and any number in it that a rule mentions. */
const MAX_NUMBERS = 1000;

function expandRange(inner: string, numbersInRules: () => number[]): string[] | undefined {
  const [, from, to] = /^(-?\d+|[a-zA-Z])\.\.(-?\d+|[a-zA-Z])(?:\.\.-?\d+)?$/.exec(inner) ?? [];
  if (from === undefined || to === undefined) return undefined;
  const isNumeric = /\d/.test(from + to);
  const [first, last] = [from, to].map((end) => isNumeric ? Number(end) : end.charCodeAt(0)) as [number, number];
  const width = /^0\d/.test(from) || /^0\d/.test(to) ? Math.max(from.length, to.length) : 0;
  const format = (item: number): string =>
    isNumeric ? String(item).padStart(width, "0") : String.fromCharCode(item).replace(/\W/, "\\$&");
  const length = Math.abs(last - first) + 1;
  if (length <= MAX_NUMBERS) return Array.from({ length }, (_, at) => format(first + at * Math.sign(last - first)));
  const mentioned = numbersInRules().filter((item) => (item - first) * (item - last) < 0);
  return [...[first, ...mentioned, last].map(format), UNKNOWN];
}

/**
 * Expands one `{a,b}` or `{1..3}`, given with its braces. Any other text gives a single alternative: the text inside.
 */
export function braceAlternatives(text: string, rules: readonly { text: string }[] = []): string[] {
  const inner = text.slice(1, -1);
  const alternatives = [""];
  let depth = 0;
  for (const [piece] of inner.matchAll(/\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|[^]/g)) {
    if ("{(".includes(piece)) depth++;
    if ("})".includes(piece)) depth--;
    if (piece === "," && depth === 0) alternatives.push("");
    else alternatives[alternatives.length - 1] += piece;
  }
  return expandRange(inner, () => rules.flatMap((rule) => rule.text.match(/\d+/g) ?? []).map(Number)) ?? alternatives;
}
