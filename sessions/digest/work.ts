/** Sums up all the work that answered one prompt in one line. @module */
import { clip } from "../../home/text.ts";

/** How many of each group's subjects are named. The others are counted. */
const NAMED: Record<string, number> = { "skill": 2, "changed": 4, "user ran": 4, "ran": 1, "used": 2, "failed": 1 };
const GROUP = /(?:^|; )(skill|changed|user ran|ran|used|failed) (`[^`]*`(?:, `[^`]*`)*)(?: and (\d+) more)?/g;
const SUBJECT_LENGTH = 70;

/** Merges work lines, as `capture/work_line.ts` writes them. Any other text in them, such as a plan's fate, stays. */
export function workSummary(lines: string[]): string {
  const groups = Map.groupBy(lines.flatMap((line) => [...line.matchAll(GROUP)]), ([, label]) => label!);
  const rest = [...new Set(lines.map((line) => line.replace(GROUP, "").trim()).filter(Boolean))].join("; ");
  const parts = Object.entries(NAMED).filter(([label]) => groups.has(label)).map(([label, limit]) => {
    const found = groups.get(label)!;
    const subjects = [...new Set(found.flatMap(([, , list]) => list!.match(/(?<=^`|, `)[^`]*(?=`)/g) ?? []))];
    // The last commands are the ones that checked the result.
    const named = label === "changed" ? subjects.slice(0, limit) : subjects.slice(-limit);
    const more = found.reduce((sum, [, , , count]) => sum + Number(count ?? 0), subjects.length - named.length);
    const list = named.map((subject) => `\`${clip(subject, SUBJECT_LENGTH)}\``).join(", ");
    return `${label} ${list}${more > 0 ? ` and ${more} more` : ""}`;
  });
  return [clip(rest, 600), ...parts].filter(Boolean).join("; ");
}
