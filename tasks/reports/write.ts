/** Stores reports and keeps `reports/index.md` up to date. @module */
import { writeDerived } from "../../home/derived_files.ts";
import { UsageError } from "../../home/error.ts";
import { fileInfo, writeText } from "../../home/files.ts";
import { formatMarkdown } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { rulesStamp } from "../../home/rules_stamp.ts";
import { oneLine, slug } from "../../home/text.ts";
import { parseTypedDay } from "../dates/typed_day.ts";
import { dayOf, timeOfDay } from "../dates/days.ts";
import { cloneSuffix } from "../edit/clone_suffix.ts";
import { isRedactedPath } from "../redact.ts";
import { predatesRules, recordRules } from "../views/saved_views.ts";
import { reportPrefix } from "./paths.ts";
import { listReports, readReport, type Report } from "./read.ts";

function indexLine({ path, title, date, summary }: Report): string {
  const text = (words: string): string => words.replace(/[\\[\]<>]/g, "\\$&");
  const target = path.slice(LAYOUT.reports.length + 1).replace(
    /[\s%()<>#?]/g,
    (character) => character === "(" ? "%28" : character === ")" ? "%29" : encodeURIComponent(character),
  );
  const link = isRedactedPath(path) ? text(title) : `[${text(title)}](${target})`;
  return `- ${date && `${date} `}${link}${summary && `: ${text(summary)}`}\n`;
}

/** Brings `reports/index.md` up to date. */
export function refreshReportIndex(home: Home, redact: Redact): Promise<void> {
  return withLock(home, "report-index", async () => {
    const rules = rulesStamp(home);
    const text = `# Reports\n\n${(await listReports(home, redact)).map(indexLine).join("") || "None yet.\n"}`;
    if (writeDerived(home, LAYOUT.reportIndex, text)) recordRules(home, LAYOUT.reportIndex, rules);
  });
}

/** Rewrites `reports/index.md` if it was written before the rules last changed. */
export async function applyRulesToReportIndex(home: Home): Promise<void> {
  if (predatesRules(home, LAYOUT.reportIndex)) await refreshReportIndex(home, await loadRedactor(home, "show"));
}

/** Stores a report in a new file. It is dated today unless `day` is given. */
export async function writeReport(
  home: Home,
  input: { title: string; body: string; summary?: string; day?: string },
): Promise<Report> {
  const redact = await loadRedactor(home, "store");
  const time = now(home);
  const date = input.day ? await parseTypedDay(input.day, time, "past") : dayOf(time);
  const title = oneLine(await redact(input.title));
  const body = (await redact(input.body)).trim();
  if (!title || !body) throw new UsageError("A report needs a title and a body.");
  const summary = oneLine(await redact(input.summary ?? "")) || undefined;
  const written = time.toString({ smallestUnit: "second", timeZoneName: "never" });
  const clock = date < dayOf(time) ? "2400" : timeOfDay(time).replace(":", "");
  const stem = `${reportPrefix(date)}-${clock}-${slug(title, "report")}${cloneSuffix(home)}`;
  const path = await withLock(home, "reports", () => {
    let path = `${stem}.md`;
    for (let copy = 2; fileInfo(home, path); copy++) path = `${stem}_${copy}.md`;
    writeText(home, path, formatMarkdown({ fields: { title, date, written, summary }, body: `\n${body}\n` }));
    return path;
  });
  await refreshReportIndex(home, redact);
  return await readReport(home, path, redact);
}
