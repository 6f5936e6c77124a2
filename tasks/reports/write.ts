/** Stores reports and keeps their index. @module */
import { writeDerived } from "../../home/derived_files.ts";
import { UsageError } from "../../home/error.ts";
import { fileInfo, writeText } from "../../home/files.ts";
import { formatMarkdown } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { REPORT_INDEX, reportStem } from "./paths.ts";
import { listReports, readReport, type Report } from "./read.ts";
import { cloneMark } from "../clones.ts";
import { clockOf, dayOf } from "../days.ts";
import { typedDay } from "../typed_day.ts";
import { oneLine, slug } from "../../home/text.ts";

function indexLine({ path, title, date, summary }: Report): string {
  const text = (words: string): string => words.replace(/[\\[\]<>]/g, "\\$&");
  const target = path.slice(LAYOUT.reports.length + 1).replace(
    /[\s%()<>#?]/g,
    (character) => character === "(" ? "%28" : character === ")" ? "%29" : encodeURIComponent(character),
  );
  return `- ${date && `${date} `}[${text(title)}](${target})${summary && `: ${text(summary)}`}\n`;
}

/** Brings `reports/index.md` up to date. */
export function refreshReportIndex(home: Home, redact: Redact): Promise<void> {
  return withLock(home, "report-index", async () => {
    const text = `# Reports\n\n${(await listReports(home, redact)).map(indexLine).join("") || "None yet.\n"}`;
    writeDerived(home, REPORT_INDEX, text);
  });
}

/** Stores a report under a name of its own, dated today unless `day` says otherwise. */
export async function writeReport(
  home: Home,
  input: { title: string; body: string; summary?: string; day?: string },
): Promise<Report> {
  const redact = await loadRedactor(home, "store");
  const moment = now(home);
  const date = input.day ? await typedDay(input.day, moment, "past") : dayOf(moment);
  const title = oneLine(await redact(input.title));
  const body = (await redact(input.body)).trim();
  if (!title || !body) throw new UsageError("A report needs a title and a body.");
  const summary = oneLine(await redact(input.summary ?? "")) || undefined;
  const written = moment.toString({ smallestUnit: "second", timeZoneName: "never" });
  const clock = date < dayOf(moment) ? "2400" : clockOf(moment).replace(":", "");
  const stem = `${reportStem(date)}-${clock}-${slug(title, "report")}${cloneMark(home)}`;
  const path = await withLock(home, "reports", () => {
    let path = `${stem}.md`;
    for (let copy = 2; fileInfo(home, path); copy++) path = `${stem}_${copy}.md`;
    writeText(home, path, formatMarkdown({ fields: { title, date, written, summary }, body: `\n${body}\n` }));
    return path;
  });
  await refreshReportIndex(home, redact);
  return await readReport(home, path, redact);
}
