/** Reads reports, whether `report_write` or a person made them. @module */
import { documentName, listDocuments } from "../../home/documents.ts";
import { KevinError } from "../../home/error.ts";
import { knownFields, valuesOf } from "../../home/fields.ts";
import { readText } from "../../home/files.ts";
import { parseMarkdown } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { writtenDay } from "../../home/written_date.ts";
import { redactPath } from "../redact.ts";
import { ascending } from "../views/urgency.ts";

/** A report as lists show it. Every field is redacted, the path included. */
export interface Report {
  path: string;
  title: string;
  /** The day that the report is about, or `""`. */
  date: string;
  /** The `summary` field, or else the first line of prose. For a file that cannot be read, it gives the reason. */
  summary: string;
}

const DAY = /\d{4}-\d\d-\d\d/;

/** Reads one report and redacts it. */
export async function readReport(home: Home, path: string, redact: Redact): Promise<Report> {
  const name = documentName(path);
  const shown = async (text: string, limit: number): Promise<string> => clip(oneLine(await redact(text)), limit);
  try {
    const { fields, body } = parseMarkdown(readText(home, path) ?? "", path);
    const known = knownFields(fields);
    const [title, date, summary] = [known.title, fields.date ?? known.created, known.summary].map((value) =>
      valuesOf(value)[0]
    );
    const prose = title && summary ? "" : await redact(body);
    return {
      path: await redactPath(path, title ?? "", await redact(title ?? ""), redact),
      title: await shown(title ?? /^# (.+)/m.exec(prose)?.[1] ?? name, 120),
      date: writtenDay(date ?? "") ?? DAY.exec(`${date} ${path}`)?.[0] ?? "",
      summary: await shown(summary ?? /^(?:[-*] )?([^#\s|`<-].*)/m.exec(prose)?.[1] ?? "", 200),
    };
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return {
      path: await redact(path),
      title: await redact(name),
      date: DAY.exec(path)?.[0] ?? "",
      summary: await shown(error.message, 200),
    };
  }
}

/** Reads every report, newest first. */
export async function listReports(home: Home, redact: Redact): Promise<Report[]> {
  const paths = listDocuments(home, LAYOUT.reports).filter((path) => path !== LAYOUT.reportIndex);
  const reports = await Promise.all(paths.map((path) => readReport(home, path, redact)));
  return reports.sort((a, b) => ascending(b.date, a.date) || ascending(b.path, a.path));
}
