/** Keeps `projects/TASKS.md` current, and tells a new session of today's reports. @module */
import { readJson, writeCache } from "../home/derived_files.ts";
import { stat } from "../home/disk.ts";
import { isObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import { reportPathsOn } from "./reports/paths.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { dayOf } from "./days.ts";
import { projectNames, taskFiles, versionOf } from "./folders.ts";
import type { Briefing, StartPart } from "../hosts/briefing.ts";
import { derivation } from "./derivation.ts";

/** The last briefing, with a fingerprint of all that it and the summary were made from. */
const LAST_START = `${LAYOUT.cache}/tasks/start.json`;
/** Small enough that a step of the hash is exact in a double. */
const HASH_PRIME = 2 ** 46 - 21;

/** What a new session is told of tasks. While no file has changed and the day is the same, it opens none of them. */
export const tasksAtStart: StartPart = async ({ home, now }) => {
  const today = dayOf(now);
  const version = (path: string): number => versionOf(stat(`${home.root}/${path}`));
  const reports = reportPathsOn(home, today);
  const tasks = taskFiles(home).reduce((sum, { version }) => (sum * 31 + version * 2048) % HASH_PRIME, 0);
  const sources = [
    today,
    derivation(home),
    ...projectNames(home),
    tasks,
    ...reports.map((path) => path + version(path)),
  ];
  const stamp = (): string => fingerprint(sources.join("\n") + version(LAYOUT.taskSummary));
  const last = readJson(home, LAST_START);
  if (isObject(last) && last.stamp === stamp() && isObject(last.briefing)) return last.briefing as Briefing;
  const { briefing, isCurrent } = await (await import("./briefing.ts")).briefTasks(home, today, reports);
  if (isCurrent) writeCache(home, LAST_START, { stamp: stamp(), briefing });
  return briefing;
};
