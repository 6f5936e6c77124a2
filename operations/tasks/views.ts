import { KevinError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { summarise } from "../../home/tasks/summary.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { saveDerived } from "./derived.ts";
import type { TaskIndex } from "./task_index.ts";

/** Brings `projects/TASKS.md` up to date, and says whether it now is. */
export async function refreshSummary(
  home: GovernedHome,
  { tasks, unreadable }: TaskIndex,
  today: string,
  redact: Redact,
): Promise<boolean> {
  const summary = await summarise(tasks, unreadable, today, redact);
  try {
    if (readText(home, LAYOUT.taskSummary) === summary) return true;
  } catch (error) {
    // A derived file that is damaged is replaced.
    if (!(error instanceof KevinError)) throw error;
  }
  return saveDerived(home, LAYOUT.taskSummary, summary);
}
