import { readIfText, writeDerived } from "../home/derived_files.ts";
import { LAYOUT } from "../home/layout.ts";
import type { Redact } from "../home/redaction/mod.ts";
import { summarise } from "./summary.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import type { TaskIndex } from "./task_index.ts";

/** Brings `projects/TASKS.md` up to date, and says whether it now is. */
export async function refreshSummary(
  home: GovernedHome,
  { tasks, unreadable }: TaskIndex,
  today: string,
  redact: Redact,
): Promise<boolean> {
  const summary = await summarise(tasks, unreadable, today, redact);
  return readIfText(home, LAYOUT.taskSummary) === summary || writeDerived(home, LAYOUT.taskSummary, summary);
}
