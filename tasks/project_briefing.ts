import { loadRedactor } from "../home/redaction/mod.ts";
import { clip, oneLine, slug } from "../home/text.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import { dayOf } from "./dates/days.ts";
import { openTasks } from "./index/open_tasks.ts";
import { checkTaskSet } from "./index/task_set.ts";
import { isFinished, taskLine } from "./task.ts";
import { byUrgency } from "./views/urgency.ts";

const MAX_LISTED_LENGTH = 900;

/** Lists the open tasks of a linked folder's project, the most urgent first, and says how many it leaves out. */
export async function projectTasksAtStart(start: StartingSession): Promise<Briefing> {
  const { home, now, project = "" } = start;
  const { tasks, forDisplay, note } = await openTasks(start, checkTaskSet(start));
  const names = new Set(
    [...new Set(tasks.map((task) => task.project))].filter((name) => slug(name, "") === slug(project, "")),
  );
  const open = tasks.filter((task) => names.has(task.project) && !isFinished(task)).map(forDisplay);
  if (open.length === 0) return note ? { context: `## This project's open tasks\n\nNone. ${note}` } : {};
  const redact = await loadRedactor(home, "show");
  const lines = ["## This project's open tasks", ""];
  for (const [at, task] of Object.values(byUrgency(open, dayOf(now))).flat().entries()) {
    const line = `- ${clip(oneLine(await redact(taskLine(task))), 200)}`;
    const fits = [...lines, line].join("\n").length <= MAX_LISTED_LENGTH;
    lines.push(fits ? line : `${open.length - at} more: \`task_query\` lists them.`);
    if (!fits) break;
  }
  return { context: [...lines, ...note ? ["", note] : []].join("\n") };
}
