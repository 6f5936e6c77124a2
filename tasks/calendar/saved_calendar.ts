import { LAYOUT } from "../../home/layout.ts";
import type { Home } from "../../home/home.ts";
import { removeFile } from "../../home/files.ts";
import { predatesRules } from "../views/saved_views.ts";

/** The file that the `task_export` tool writes. */
export const CALENDAR_FILE = `${LAYOUT.reports}/tasks.ics`;

/** Removes the exported calendar if it was written before the rules last changed, since it may hold what is now secret. */
export function applyRulesToCalendar(home: Home): void {
  if (predatesRules(home, CALENDAR_FILE)) removeFile(home, CALENDAR_FILE);
}
