/**
 * A digest is a text and a list of cuts. Offsets stay those of the stored text, so progress through a long turn means
 * the same whatever the digest leaves out.
 * @module
 */

/** A stretch of text that a digest leaves out. */
export interface Cut {
  from: number;
  to: number;
  /** What is shown in its place. */
  note: string;
}

/** The part of a text between two offsets, with each cut replaced by its note. Cuts are in order and do not overlap. */
export function applyCuts(text: string, cuts: Cut[], from: number = 0, to: number = text.length): string {
  let shown = "";
  for (const cut of cuts) {
    if (cut.from >= to) break;
    if (cut.to <= from) continue;
    shown += text.slice(from, Math.max(from, cut.from)) + cut.note;
    from = cut.to;
  }
  return shown + text.slice(from, to);
}

/** Adds the cuts that `find` makes in each stretch of text that `cuts` leave. */
export function cutFurther(text: string, cuts: Cut[], find: (stretch: string) => Cut[]): Cut[] {
  return [...cuts, undefined].flatMap((cut, at) => {
    const start = cuts[at - 1]?.to ?? 0;
    const found = find(text.slice(start, cut?.from));
    return [...found.map(({ from, to, note }) => ({ from: start + from, to: start + to, note })), ...cut ? [cut] : []];
  });
}
