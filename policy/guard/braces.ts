/** A long run of numbers names no more protected paths than a short one. */
const MAX_NUMBERS = 12;

function sequence(inner: string): string[] | undefined {
  const [, from, to] = /^(-?\d+|[a-zA-Z])\.\.(-?\d+|[a-zA-Z])(?:\.\.-?\d+)?$/.exec(inner) ?? [];
  if (from === undefined || to === undefined) return undefined;
  const isNumeric = /\d/.test(from + to);
  const [first, last] = [from, to].map((end) => isNumeric ? Number(end) : end.charCodeAt(0)) as [number, number];
  const length = Math.min(Math.abs(last - first) + 1, isNumeric ? MAX_NUMBERS : Infinity);
  return Array.from({ length }, (_, index) => first + index * Math.sign(last - first))
    .map((item) => isNumeric ? String(item) : String.fromCharCode(item).replace(/\W/, "\\$&"));
}

/** The alternatives of one `{a,b}` or `{1..3}`, given with its braces. There is one, the text inside, if it is neither. */
export function braceAlternatives(text: string): string[] {
  const inner = text.slice(1, -1);
  const alternatives = [""];
  let depth = 0;
  for (const [piece] of inner.matchAll(/\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|[^]/g)) {
    if ("{(".includes(piece)) depth++;
    if ("})".includes(piece)) depth--;
    if (piece === "," && depth === 0) alternatives.push("");
    else alternatives[alternatives.length - 1] += piece;
  }
  return sequence(inner) ?? alternatives;
}
