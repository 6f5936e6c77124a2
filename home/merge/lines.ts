/**
 * Merges two versions of a markdown text line by line. Git calls any two changes that touch a conflict. Here each line
 * is followed by itself, so only two changes to one sentence are in dispute.
 * @module
 */
import { diffComm } from "node-diff3";
import { align, hasWords, isHeading, likeness } from "./alignment.ts";
import { agreed, type Decisions, type Divergence, laterSide } from "./sides.ts";

const LOOKALIKE = 0.6;
const MAX_LOOKALIKE_PAIRS = 10_000;

/** A line that a side put in a new place. `from` is set when it is a line of the base that moved there. */
interface Insertion {
  text: string;
  from?: number;
}

/** What one side did to the base. */
interface Edits {
  /** What became of each line of the base. It is `undefined` for one that was removed. */
  lines: (string | undefined)[];
  moved: Set<number>;
  /** What was inserted before each line of the base, and after the last. */
  inserted: Map<number, Insertion[]>;
}

function editsOf(base: string[], lines: string[]): Edits {
  const edits: Edits = { lines: Array(base.length).fill(undefined), moved: new Set(), inserted: new Map() };
  let gap = 0;
  for (const [at, origin] of align(base, lines).entries()) {
    const text = lines[at]!;
    if (origin) edits.lines[origin.from] = text;
    if (origin?.hasMoved) edits.moved.add(origin.from);
    if (origin && !origin.hasMoved) gap = origin.from + 1;
    else edits.inserted.getOrInsert(gap, []).push({ text, from: origin?.from });
  }
  return edits;
}

/** A line's bullet and checkbox, and then each of its sentences. */
function piecesOf(line: string): string[] {
  const marks = /^\s*(?:(?:[-*+]|\d+[.)])\s+(?:\[.\] )?)?/.exec(line)![0];
  return [marks, ...line.slice(marks.length).split(/(?<=\p{L}{4}[.!?] |\d[.!?] |[。！？])(?=\p{Lu}|\p{Lo})/u)];
}

/** Joins two changes to one line, if they are in different pieces of it. */
function mergePieces(base: string, first: string, second: string): string | undefined {
  const [was, a, b] = [base, first, second].map(piecesOf) as [string[], string[], string[]];
  const isAligned = was.length === a.length && was.length === b.length;
  const split = (pieces: string[]): string[] => isAligned ? pieces : [pieces[0]!, pieces.slice(1).join("")];
  const merged = split(was).map((piece, at) => agreed(piece, split(a)[at]!, split(b)[at]!)?.value);
  return merged.includes(undefined) ? undefined : merged.join("");
}

const withoutTick = (line: string): string => line.replace(/^(\s*\S+\s+\[)[xX]\]/, "$1 ]").trimEnd();
const isFence = ({ text }: Insertion): boolean => /^\s*(?:```|~~~)/.test(text);

/** Two runs of different lines, one after the other. What belongs under the heading above stays above any new one. */
function joinRuns(first: Insertion[], second: Insertion[]): Insertion[] {
  const isBlankInBoth = (at: number): boolean => first.at(at)?.text === "" && second.at(at)?.text === "";
  if (isBlankInBoth(0) && !isHeading(second[1]?.text ?? "") && !isHeading(first[1]?.text ?? "")) {
    return [first[0]!, ...joinRuns(first.slice(1), second.slice(1))];
  }
  if (isBlankInBoth(-1)) return [...joinRuns(first.slice(0, -1), second.slice(0, -1)), first.at(-1)!];
  const [a, b] = [first, second].map((run) => {
    const heading = run.some(isFence) ? -1 : run.findIndex(({ text }) => isHeading(text));
    const cut = heading < 0 ? run.length : run.slice(0, heading).findLastIndex(({ text }) => text !== "") + 1;
    return { above: run.slice(0, cut), below: run.slice(cut) };
  });
  return [...a!.above, ...b!.above, ...a!.below, ...b!.below];
}

/** What both sides inserted in one place. A line that both have is kept once, and ticked if either ticked it. */
function joinInsertions(first: Insertion[], second: Insertion[]): Insertion[] {
  if (first.length === 0 || JSON.stringify(first) === JSON.stringify(second)) return second;
  if ([...first, ...second].some(isFence)) return [...first, ...second];
  // A line without words, such as a blank one, does not show that two runs are the same.
  const keys = (run: Insertion[], side: number): string[] =>
    run.map(({ text }) => hasWords(text) ? withoutTick(text) : `\n${side}`);
  const [a, b] = [[...first], [...second]];
  return diffComm(keys(first, 0), keys(second, 1)).flatMap(({ common, buffer1, buffer2 }) => {
    if (!common) return joinRuns(a.splice(0, buffer1.length), b.splice(0, buffer2.length));
    const others = b.splice(0, common.length);
    return a.splice(0, common.length).map((line, at) => line.text === withoutTick(line.text) ? others[at]! : line);
  });
}

function newFacts({ inserted }: Edits): string[] {
  return [...inserted.values()].filter((run) => !run.some(isFence)).flat()
    .filter(({ text, from }) => from === undefined && hasWords(text) && !isHeading(text)).map(({ text }) => text);
}

function lookalikesIn(first: string[], second: string[]): [string, string][] {
  const [a, b] = [first.filter((line) => !second.includes(line)), second.filter((line) => !first.includes(line))];
  if (a.length * b.length > MAX_LOOKALIKE_PAIRS) return [];
  return a.flatMap((line) => {
    const other = b.find((other) => withoutTick(other) !== withoutTick(line) && likeness(line, other) >= LOOKALIKE);
    return other === undefined ? [] : [[line, other] as [string, string]];
  });
}

/** Merges the `lines` of two sides against those of their base. A "line" may be any unit, such as a whole note. */
export async function mergeLines(
  base: string[],
  lines: [string[], string[]],
  { sides, isOutdated = () => false }: Pick<Divergence, "sides" | "isOutdated">,
): Promise<Decisions & { lines: string[] }> {
  const [first, second] = lines.map((own) => editsOf(base, own)) as [Edits, Edits];
  const facts = [first, second].map((edits) => newFacts(edits).filter((line) => !isOutdated(line))) as [
    string[],
    string[],
  ];
  const decisions: Decisions = { disputes: [], spared: [], lookalikes: lookalikesIn(...facts) };
  const outcomes: (string | undefined)[] = [];
  for (const [at, was] of base.entries()) {
    const [a, b] = [first.lines[at], second.lines[at]];
    const plain = agreed<string | undefined>(was, a, b);
    const current = [a, b].filter((line) => line === undefined || line === was || !isOutdated(line));
    if (current.length === 1) outcomes.push(current[0]);
    else if (plain) outcomes.push(plain.value);
    else if (a === undefined || b === undefined) decisions.spared.push(outcomes[at] = (a ?? b)!);
    else if ((outcomes[at] = mergePieces(was, a, b)) === undefined) {
      const { side, day } = await laterSide(sides, (text, side) => text.includes(side ? b : a));
      decisions.disputes.push({ stands: outcomes[at] = side ? b : a, replaced: side ? a : b, day });
    }
  }
  const inBoth = new Set(facts[0]).intersection(new Set(facts[1]));
  const placed = new Set<number | string>();
  const merged: string[] = [];
  const place = ({ text, from }: Insertion): void => {
    if (from === undefined && isOutdated(text)) return;
    const [key, line] = from === undefined ? [inBoth.has(text) ? text : undefined, text] : [from, outcomes[from]];
    if (line !== undefined && (key === undefined || !placed.has(key))) merged.push(line);
    if (key !== undefined) placed.add(key);
  };
  for (let gap = 0; gap <= base.length; gap++) {
    joinInsertions(first.inserted.get(gap) ?? [], second.inserted.get(gap) ?? []).forEach(place);
    if (gap < base.length && !first.moved.has(gap) && !second.moved.has(gap)) place({ text: "", from: gap });
  }
  return { ...decisions, lines: merged };
}

/** A text's lines, without the empty one after its last line end. */
export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}
