/** Turns a source's units into the entries that an item shows. Notes and lessons are shown whole. @module */
import { jsonBytes } from "../../home/byte_budget.ts";
import { applyCuts, type Cut } from "../../sessions/digest/cuts.ts";
import { machineTextCuts } from "../../sessions/digest/machine_text.ts";
import { replyCuts } from "../../sessions/digest/narration.ts";
import { workSummary } from "../../sessions/digest/work.ts";
import { quote } from "../../sessions/format.ts";
import type { SourceUnit } from "./sources.ts";

/** What an item shows of one unit, or of all the work that answered one prompt. */
export interface DigestEntry {
  /** The turn to open, when more than narration is left out. */
  turn?: number;
  /** The length of the text that the offsets below count in. */
  length: number;
  /** What is shown of the text between two offsets. */
  show(from: number, to: number): string;
  /** An offset at or just before this one at which the entry can be split. */
  breakNear(from: number, to: number): number;
}

/** A report is stored on one line, so its code blocks are not on lines of their own. */
const INLINE_BLOCK = /```.*?```/g;
const MAX_SHOWN_BLOCK = 240;
/** Code is matched too, so that the stars in a glob stay. */
const BOLD = /`[^`\n]*`|(?<![^\s(])\*\*(?=[\p{L}\d`])([^*\n]{1,300})\*\*(?![\w/])/gu;

/** The units in groups of one, except that the work for each prompt is one group, where the last of it stood. */
export function groupUnits(units: SourceUnit[]): SourceUnit[][] {
  const workKey = ({ part, prompt, label }: SourceUnit): string => part === "work" ? `${prompt} ${label}` : "";
  const work = Map.groupBy(units, workKey);
  return units.flatMap((unit) => {
    const group = unit.part === "work" ? work.get(workKey(unit))! : [unit];
    return group.at(-1) === unit ? [group] : [];
  });
}

function cutsOf({ part, text }: SourceUnit, said: Map<string, number>): Cut[] {
  if (part === "prompt") return machineTextCuts(text);
  if (part === "reply" || part === "interim") return replyCuts(text, part === "interim", said);
  if (part !== "report") return [];
  return [...text.matchAll(INLINE_BLOCK)].filter(([block]) => block.length > MAX_SHOWN_BLOCK)
    .map(({ 0: block, index }) => ({ from: index, to: index + block.length, note: "[code]" }));
}

/** A reply without its blank lines, its bold type and the padding of its tables. */
function squeezed(reply: string): string {
  return reply.replace(BOLD, (whole, words) => words ?? whole).split("\n").filter((line) => /[^\s|:-]/.test(line))
    .map((line) => line.startsWith("|") ? line.replace(/ {2,}/g, " ") : line.trimEnd()).join("\n");
}

/** The entry for a group of units. `said` counts the sentences of the session's replies so far. */
export function digestEntry(group: SourceUnit[], said: Map<string, number>): DigestEntry {
  const [unit] = group as [SourceUnit];
  if (unit.part === "work") {
    const summary = workSummary(group.map(({ text }) => text));
    const turn = / and \d+ more|…`/.test(summary) ? unit.turn : undefined;
    // The line is shown whole or not at all.
    return { turn, length: 1, show: (from, to) => to > from ? summary : "", breakNear: (from) => from };
  }
  const { text, part } = unit;
  const cuts = cutsOf(unit, said);
  const tidy = part === "reply" || part === "interim" ? squeezed : (shown: string): string => shown;
  return {
    turn: cuts.some(({ note }) => note !== "") ? unit.turn : undefined,
    length: text.length,
    show: (from, to) => tidy(applyCuts(text, cuts, from, to)),
    breakNear(from, to): number {
      const cut = cuts.find((cut) => cut.from < to && to < cut.to);
      if (cut) return cut.to;
      const breaks = ["\n\n", "\n", ". ", " "].map((mark) => text.lastIndexOf(mark, to - mark.length) + mark.length);
      return breaks.find((at) => at > to - (to - from) * 0.3) ?? (/[\uD800-\uDBFF]/.test(text[to - 1]!) ? to - 1 : to);
    },
  };
}

/** Whether an entry goes on under the heading of the one before it, as the remarks between steps of work do. */
export function sharesHeading(previous: SourceUnit | undefined, unit: SourceUnit, { turn }: DigestEntry): boolean {
  return previous?.part === "interim" && unit.part === "interim" && turn === undefined &&
    previous.prompt === unit.prompt && previous.day === unit.day && previous.shortLabel !== undefined &&
    previous.shortLabel === unit.shortLabel;
}

/** About how many bytes of an item these units take. `from` gives the offset at which a unit resumes. */
export function digestBytes(units: SourceUnit[], from: (unit: SourceUnit) => number): number {
  const said = new Map<string, number>();
  let previous: SourceUnit | undefined;
  return groupUnits(units).reduce((sum, group) => {
    const [entry, [unit]] = [digestEntry(group, said), group as [SourceUnit]];
    const shown = entry.show(unit.part === "work" ? 0 : from(unit), entry.length);
    if (shown === "") return sum;
    const heading = sharesHeading(previous, unit, entry) ? 0 : 10 + (unit.shortLabel ?? unit.label).length;
    previous = unit;
    return sum + jsonBytes(quote(shown)) + heading;
  }, 0);
}
