import { KevinError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { summarise } from "../../home/tasks/summary.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { saveDerived } from "./derived.ts";
import type { TaskIndex } from "./task_index.ts";

/** Brings `projects/TASKS.md` up to date, and gives its text before and after. */
export async function refreshSummary(
  home: GovernedHome,
  { tasks, unreadable }: TaskIndex,
  today: string,
  redact: Redact,
): Promise<{ before: string; after: string; isSaved: boolean }> {
  const after = await summarise(tasks, unreadable, today, redact);
  let before = "";
  try {
    before = readText(home, LAYOUT.taskSummary) ?? "";
  } catch (error) {
    // A derived file that is damaged is replaced.
    if (!(error instanceof KevinError)) throw error;
  }
  return { before, after, isSaved: before === after || saveDerived(home, LAYOUT.taskSummary, after) };
}
