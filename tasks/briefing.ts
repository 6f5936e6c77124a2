/** The slow path of `tasksAtStart`. It is loaded only when something has changed since the last session started. @module */
import { dirname } from "path";
import { LAYOUT } from "../home/layout.ts";
import { loadRedactor, type Redact } from "../home/redaction/mod.ts";
import { clip, counted } from "../home/text.ts";
import type { CheckedSet } from "../home/working_set.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import { describeUnreadable } from "./task.ts";
import { type OpenTasks, openTasks } from "./index/open_tasks.ts";
import type { TaskData } from "./index/task_set.ts";
import { isArchived } from "./projects/folders.ts";
import { awaitingNext } from "./repeats/unsettled.ts";
import { refreshSummary } from "./views/summary.ts";

const MAX_CONTEXT = 1000;

/** Lists as many reports as fit in `limit` characters, newest first, and says how many more there are. */
async function reportLines(home: HomeWithPolicy, paths: string[], limit: number, redact: Redact): Promise<string> {
  if (paths.length === 0) return "";
  const { readReport } = await import("./reports/read.ts");
  const more = (count: number): string => count > 0 ? `\n${count} more in ${dirname(paths[0]!)}/.` : "";
  let text = "## Today's reports";
  for (const [index, path] of paths.toReversed().entries()) {
    const report = await readReport(home, path, redact);
    const { title, summary } = report;
    const line = `\n- ${clip(summary ? `${title}: ${summary}` : title, 200)} (${report.path})`;
    if ((text + line + more(paths.length - index - 1)).length > limit) return text + more(paths.length - index);
    text += line;
  }
  return text;
}

/** Refreshes `projects/TASKS.md`, which the hosts load after the hook, and builds the briefing. */
export async function briefTasks(
  start: StartingSession,
  today: string,
  set: CheckedSet<TaskData> | undefined,
  reportPaths: string[],
): Promise<{ briefing: Briefing; isCurrent: boolean } & Pick<OpenTasks, "set" | "note">> {
  const { home } = start;
  const [index, redact] = [await openTasks(start, set), await loadRedactor(home, "show")];
  const isCurrent = await refreshSummary(home, index, today, redact);
  // The hook may not write a task, so it leaves the next one of a repeat to the first tool that lists them.
  const closedByHand = awaitingNext(index.tasks).filter(({ project }) => !isArchived(home, project));
  const warning = !isCurrent
    ? `${LAYOUT.taskSummary} is out of date and cannot be written. Use \`task_query\`.\n\n`
    : closedByHand.length > 0
    ? `${LAYOUT.taskSummary} lacks the next of ${
      counted(closedByHand.length, "repeating task")
    }. \`today\` adds it.\n\n`
    : "";
  const banner = index.unreadable.slice(0, 1).map((file) =>
    `${counted(index.unreadable.length, "task file")} cannot be read: ${describeUnreadable(file)}`
  );
  const context = (warning + await reportLines(home, reportPaths, MAX_CONTEXT - warning.length, redact)).trim();
  return { briefing: { context, banner }, isCurrent, set: index.set, note: index.note };
}
