/** The tasks' part of a session's start, when something has changed since the last one. @module */
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { summaryChanges } from "../../home/tasks/summary.ts";
import { describeUnreadable } from "../../home/tasks/task.ts";
import { clip, counted } from "../../home/text.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import type { Briefing } from "../start_part.ts";
import { loadTasks } from "./task_index.ts";
import { refreshSummary } from "./views.ts";

const MAX_CONTEXT = 1000;
/** What today's reports keep when the summary's changes need room too. */
const REPORTS_SHARE = 400;

/** A heading and as many lines as fit in `limit`, then how many more there are and where. */
function fitted(heading: string, lines: string[], limit: number, where: string): string {
  const text = (count: number): string =>
    [heading, ...lines.slice(0, count), ...count < lines.length ? [`${lines.length - count} more in ${where}.`] : []]
      .join("\n");
  let count = lines.length;
  while (count > 0 && text(count).length > limit) count--;
  return lines.length > 0 ? text(count) : "";
}

/**
 * Refreshes the summary, and gives the briefing for this session and for `later` ones. A host that `importsSummary`
 * may have read the old one before this hook ran, so its session is told what has changed.
 */
export async function briefTasks(
  home: GovernedHome,
  today: string,
  reportPaths: string[],
  importsSummary: boolean,
): Promise<{ first: Briefing; later?: Briefing }> {
  const [index, redact] = [await loadTasks(home), await loadRedactor(home, "show")];
  const { before, after, isSaved } = await refreshSummary(home, index, today, redact);
  const reports: string[] = [];
  for (const path of reportPaths.toReversed()) {
    const { title, summary } = await (await import("../../home/reports/report.ts")).readReport(home, path, redact);
    reports.push(`- ${clip(summary ? `${title}: ${summary}` : title, 200)} (${path})`);
  }
  const reportsIn = (limit: number): string =>
    fitted("## Today's reports", reports, limit, `${LAYOUT.reports}/${today.slice(0, 7)}/`);
  const banner = index.unreadable.slice(0, 1).map((file) =>
    `${counted(index.unreadable.length, "task file")} cannot be read: ${describeUnreadable(file)}`
  );
  const later = { context: reportsIn(MAX_CONTEXT), banner };
  const changes = importsSummary || !isSaved ? summaryChanges(before, after) : [];
  const kept = reportsIn(REPORTS_SHARE);
  const heading = `## Tasks\nIf ${LAYOUT.taskSummary} as you were given it differs, these are newer:`;
  const news = fitted(heading, changes, MAX_CONTEXT - kept.length - 2, isSaved ? "that file now" : "`task_query`");
  const context = news ? [news, reportsIn(MAX_CONTEXT - news.length - 2)].join("\n\n").trim() : later.context;
  return { first: { context, banner }, later: isSaved ? later : undefined };
}
