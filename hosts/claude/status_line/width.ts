/** Measures text in terminal cells. `Intl.Segmenter` would double the status line's run time. @module */

type Ranges = [first: number, last: number][];

/** Combining marks, joiners and variation selectors. */
const NO_CELL: Ranges = [[0x300, 0x36f], [0x200b, 0x200f], [0x20d0, 0x20ff], [0x3099, 0x309a], [0xfe00, 0xfe0e]];

/** East Asian scripts and emoji. A block that mixes both widths counts as wide, so that a line never overflows. */
const TWO_CELLS: Ranges = [
  [0x1100, 0x115f],
  [0x231a, 0x232a],
  [0x23e9, 0x23f3],
  [0x25fd, 0x27bf],
  [0x2b1b, 0x2b55],
  [0x2e80, 0xa4cf],
  [0xac00, 0xd7a3],
  [0xf900, 0xfaff],
  [0xfe10, 0xfe6f],
  [0xff00, 0xff60],
  [0xffe0, 0xffe6],
  [0x1f000, 0x3fffd],
];

function cells(character: string): number {
  const code = character.codePointAt(0)!;
  if (code < 0x300) return 1;
  const isInRange = ([first, last]: Ranges[number]): boolean => code >= first && code <= last;
  return NO_CELL.some(isInRange) ? 0 : TWO_CELLS.some(isInRange) ? 2 : 1;
}

/** An upper bound on the number of cells that a text takes. */
export function width(text: string): number {
  let total = 0;
  for (const character of text) total += cells(character);
  return total;
}

/** A text cut to a number of cells, ending in `…` if it was longer. */
export function cutToWidth(text: string, limit: number): string {
  if (width(text) <= limit) return text;
  let kept = "";
  let room = limit - 1;
  for (const character of text) {
    if ((room -= cells(character)) < 0) break;
    kept += character;
  }
  return limit > 0 ? `${kept}…` : "";
}
