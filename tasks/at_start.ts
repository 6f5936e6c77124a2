/** Keeps `projects/TASKS.md` current, and tells a new session of today's reports. @module */
import { readJson, writeCache } from "../home/derived_files.ts";
import { stat } from "../home/disk.ts";
import { fileStamp } from "../home/file_stamp.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { isObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import type { Briefing, BriefingSource } from "../hosts/briefing.ts";
import { dayOf } from "./dates/days.ts";
import { settledStamp, TASK_CACHE } from "./index/task_files.ts";
import { checkTaskSet, uncheckedTasksNote } from "./index/task_set.ts";
import { reportPathsOn } from "./reports/paths.ts";

/** Caches the last briefing, with a stamp of everything that it and the summary were made from. */
const LAST_START = `${TASK_CACHE}/start.json`;

function withNote(briefing: Briefing, note: string): Briefing {
  return note
    ? { ...briefing, context: `## ${LAYOUT.taskSummary}\n\n${note}\n\n${briefing.context}`.trimEnd() }
    : briefing;
}

/** The tasks' part of session start. While the files, the rules and the day are unchanged, it opens no task or report. */
export const tasksAtStart: BriefingSource = async (start) => {
  const { home, now } = start;
  const today = dayOf(now);
  const infoOf = (path: string): Deno.FileInfo | undefined => stat(`${home.root}/${path}`);
  const [set, reportPaths] = [checkTaskSet(start), reportPathsOn(home, today)];
  const stamps = reportPaths.map((path) => settledStamp(infoOf(path), Date.now()));
  const stamp = (version: string): string =>
    fingerprint([version, today, reportPaths, stamps, fileStamp(infoOf(LAYOUT.taskSummary))].join("\n"));
  const last = set?.isCurrent && readJson(home, LAST_START);
  if (isObject(last) && last.stamp === stamp(set!.version) && isObject(last.briefing)) {
    return withNote(last.briefing, uncheckedTasksNote(start, set));
  }
  const { briefTasks } = await import("./briefing.ts");
  const { briefing, isCurrent, note, set: saved } = await briefTasks(start, today, set, reportPaths);
  const isReusable = saved && isCurrent && !stamps.includes(NaN);
  // The old briefing is overwritten either way, because it may hold text that is now secret.
  writeCache(home, LAST_START, isReusable ? { stamp: stamp(saved.version), briefing } : {});
  return withNote(briefing, note);
};
