/** Where reports are: `reports/2027-03/2027-03-05-0830-morning-briefing.md`. @module */
import { listFiles } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";

/** The list of all reports. Derived, and ignored by git. */
export const REPORT_INDEX = `${LAYOUT.reports}/index.md`;

/** What the path of every report of a day starts with. */
export function reportStem(day: string): string {
  return `${LAYOUT.reports}/${day.slice(0, 7)}/${day}`;
}

/** The paths of one day's reports, in the order of their names. Its cost does not grow with the number stored. */
export function reportPathsOn(home: Home, day: string): string[] {
  return listFiles(home, `${LAYOUT.reports}/${day.slice(0, 7)}`).filter((path) => path.startsWith(reportStem(day)));
}
