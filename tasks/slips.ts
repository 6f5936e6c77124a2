/** Tells a mistyped name or title from a different one. @module */

/** Shorter names are one letter away from many others: `web` is not `wed`. */
const MIN_LENGTH = 4;

/** The numbers and lone letters of a text, which tell siblings apart: `taxes-2026` and `taxes-2027`, `plan-a` and `plan-b`. */
function serials(text: string): string {
  return text.match(/\d+|(?<=[- ])\p{L}$/gu)?.join() ?? "";
}

/** Whether two lower-case texts differ only in hyphens and spaces, or by one letter added, dropped, changed or swapped. */
export function isSlip(first: string, second: string): boolean {
  // This is a fast path, for the many texts that are nothing alike.
  if (Math.abs(first.length - second.length) > 3) return false;
  const [a, b] = [first, second].map((text) => text.normalize("NFD").replace(/[- \u0300-\u036F]/g, "").normalize()) as [
    string,
    string,
  ];
  if (a === b) return first !== second;
  if (Math.abs(a.length - b.length) > 1 || serials(first) !== serials(second)) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const [x, y] = [a.slice(at), b.slice(at)];
  if (x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2)) return true;
  return Math.max(a.length, b.length) >= MIN_LENGTH &&
    (x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1));
}
