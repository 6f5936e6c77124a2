/** The paths of reports, such as `reports/2027-03/2027-03-05-0830-morning-briefing.md`. @module */
import { ifAccessible } from "../../home/disk.ts";
import { listDocuments } from "../../home/documents.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";

/** The prefix that the paths of a day's reports share. */
export function reportPrefix(day: string): string {
  return `${LAYOUT.reports}/${day.slice(0, 7)}/${day}`;
}

/** The paths of one day's readable reports, in name order. It lists only that month's folder. */
export function reportPathsOn(home: Home, day: string): string[] {
  const inMonth = ifAccessible(() => listDocuments(home, `${LAYOUT.reports}/${day.slice(0, 7)}`)) ?? [];
  return inMonth.filter((path) => path.startsWith(reportPrefix(day)));
}
