/** Keeps `projects/TASKS.md` current, and tells a new session of today's reports. @module */
import { readJson, writeCache } from "../home/derived_files.ts";
import { stat } from "../home/disk.ts";
import { fileStamp } from "../home/file_stamp.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { isObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import { rulesStamp } from "../home/rules_stamp.ts";
import type { Briefing, BriefingSource } from "../hosts/briefing.ts";
import { dayOf } from "./dates/days.ts";
import { currentFolders, listTaskFiles, settledStamp, TASK_CACHE } from "./index/task_files.ts";
import { reportPathsOn } from "./reports/paths.ts";

/** Caches the last briefing, with a stamp of everything that it and the summary were made from. */
const LAST_START = `${TASK_CACHE}/start.json`;

/** The tasks' part of session start. While the files, the rules and the day are unchanged, it opens no task or report. */
export const tasksAtStart: BriefingSource = async ({ home, now }) => {
  const today = dayOf(now);
  const infoOf = (path: string): Deno.FileInfo | undefined => stat(`${home.root}/${path}`);
  const folders = currentFolders(home);
  const [rules, files, reportPaths] = [rulesStamp(home), listTaskFiles(home, folders), reportPathsOn(home, today)];
  // Adding up the stamps is much quicker than fingerprinting thousands of them. The modulus keeps the sum exact.
  const tasks = files.reduce((sum, { stamp }) => (sum + stamp) % 2 ** 52, 0);
  const stamps = [tasks, ...reportPaths.map((path) => settledStamp(infoOf(path), Date.now()))];
  const sources = [today, now.timeZoneId, rules, folders.taskFolders.map(({ path }) => path), reportPaths, stamps].join(
    "\n",
  );
  const stamp = (): string => fingerprint(`${sources}\n${fileStamp(infoOf(LAYOUT.taskSummary))}`);
  const last = readJson(home, LAST_START);
  if (isObject(last) && last.stamp === stamp() && isObject(last.briefing)) return last.briefing as Briefing;
  const { briefTasks } = await import("./briefing.ts");
  const { briefing, isCurrent } = await briefTasks(home, today, { files, rules, reportPaths });
  const isReusable = isCurrent && !stamps.includes(NaN);
  // The old briefing is overwritten either way, because it may hold text that is now secret.
  writeCache(home, LAST_START, isReusable ? { stamp: stamp(), briefing } : {});
  return briefing;
};
