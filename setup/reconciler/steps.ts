import { isWithin } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Plan } from "./plan.ts";

/** What a plan does to one path, with none of the file's text. */
export interface PlanStep {
  action: "create" | "update" | "remove";
  path: string;
}

/** A plan's net effect, path by path. Folders end in `/`. */
export function stepsOf({ changes }: Plan): PlanStep[] {
  return [...Map.groupBy(changes, ({ path }) => path)].flatMap(([path, group]): PlanStep[] => {
    const [first, last] = [group[0]!, group.at(-1)!];
    if (first.kind === "merges") return [{ action: "update", path }];
    if (first.kind !== "file" || last.kind !== "file") return [{ action: "create", path: `${path}/` }];
    if (first.before === last.after) return [];
    return [{ action: first.before === undefined ? "create" : last.after === undefined ? "remove" : "update", path }];
  });
}

/** Whether a step changes only the reconciler's own records. */
export function isRecord({ path }: PlanStep): boolean {
  return [LAYOUT.base, LAYOUT.applied, LAYOUT.local].some((store) => isWithin(path, store));
}

/** Describes steps for the terminal. Changes to the reconciler's own records are summed up in one line. */
export function describeSteps(steps: PlanStep[]): string[] {
  const lines = steps.filter((step) => !isRecord(step)).map(({ action, path }) => `  ${action}  ${path}`);
  if (steps.some(isRecord)) {
    lines.push(`  record  what was applied, in ${LAYOUT.base}/, ${LAYOUT.applied}/ and ${LAYOUT.local}/`);
  }
  return lines;
}
