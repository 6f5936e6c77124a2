import { loadRedactor } from "../home/redaction/mod.ts";
import { clip, oneLine, slug } from "../home/text.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import { dayOf } from "./dates/days.ts";
import { loadTasks } from "./index/task_index.ts";
import { isFinished, taskLine } from "./task.ts";
import { byUrgency } from "./views/urgency.ts";

const MAX_LISTED_LENGTH = 900;

/** Lists the open tasks of a linked folder's project, the most urgent first, and says how many it leaves out. */
export async function projectTasksAtStart({ home, now, project = "" }: StartingSession): Promise<Briefing> {
  const { tasks, forDisplay } = await loadTasks(home);
  const names = new Set(
    [...new Set(tasks.map((task) => task.project))].filter((name) => slug(name, "") === slug(project, "")),
  );
  const open = tasks.filter((task) => names.has(task.project) && !isFinished(task)).map(forDisplay);
  if (open.length === 0) return {};
  const redact = await loadRedactor(home, "show");
  const lines = ["## This project's open tasks", ""];
  for (const [at, task] of Object.values(byUrgency(open, dayOf(now))).flat().entries()) {
    const line = `- ${clip(oneLine(await redact(taskLine(task))), 200)}`;
    const fits = [...lines, line].join("\n").length <= MAX_LISTED_LENGTH;
    lines.push(fits ? line : `${open.length - at} more: \`task_query\` lists them.`);
    if (!fits) break;
  }
  return { context: lines.join("\n") };
}
