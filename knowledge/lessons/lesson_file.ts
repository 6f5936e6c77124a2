/** Reads one lesson's file, whether Kevin or a person wrote it. @module */
import { KevinError } from "../../home/error.ts";
import { dateProblems, isNone, isUntrusted, isYes, itemsOf, valuesOf } from "../../home/fields.ts";
import { fileInfo, readText } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip } from "../../home/text.ts";
import { dayInFileName, writtenDay, writtenTime } from "../../home/written_date.ts";
import { normalized } from "../raw_names.ts";
import type { DatedLesson } from "./read.ts";

const FRONTMATTER = /^\s*---[ \t]*\n(?:[^]*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/;

/** What a lesson's file holds, not redacted. A file that is missing, empty or marked as outside text holds no lesson. */
export interface LessonFile {
  lesson?: Pick<DatedLesson, "text" | "pinned" | "project"> & {
    /** The date in its frontmatter or its name, as written. */
    date?: string;
  };
  /** What is wrong with the file. A lesson whose text can be read is still in force. */
  problem?: string;
}

/** Reads a lesson's file. */
export function readLesson(home: Home, path: string): LessonFile {
  try {
    const { fields, body, problem } = parseLeniently(readText(home, path) ?? "", path);
    const text = (problem ? body.replace(FRONTMATTER, "") : body).trim();
    if (text === "" || isUntrusted(fields)) return {};
    const date = [fields.created, dayInFileName(path), fields.updated].map((value) => valuesOf(value).join(", ")).find(
      writtenDay,
    );
    const project = itemsOf(fields.project).filter((name) => !isNone(name)).join(", ") || undefined;
    const fault = problem ? `line ${problem.line}: ${problem.reason}` : dateProblems(fields)[0];
    return {
      lesson: { text, pinned: isYes(fields.pinned), project, date },
      problem: fault && `The lesson ${path} is in force, but its frontmatter needs a fix: ${fault}.`,
    };
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return { problem: error.message };
  }
}

/** A lesson's file as the cache keeps it. */
export interface DescribedLesson {
  lesson?: Omit<DatedLesson, "id" | "short_id" | "path">;
  problem?: string;
}

/** Returns a function that reads, dates and redacts a lesson's file. A date with no offset is in `zone`. */
export async function lessonDescriber(home: Home, zone: string): Promise<(path: string) => Promise<DescribedLesson>> {
  const redact = await loadRedactor(home, "show");
  return async (path) => {
    const file = readLesson(home, path);
    const problem = file.problem && clip(await redact(file.problem), 400);
    if (!file.lesson) return { problem };
    const { pinned, project, date } = file.lesson;
    const text = await redact(file.lesson.text);
    const dating = date ? { time: writtenTime(date, zone)!.epochMilliseconds } : {
      time: fileInfo(home, path)?.mtime?.getTime() ?? 0,
      // With its text in the key, a lesson that is reworded counts as new.
      dateKey: fingerprint(normalized(`${path} ${text}`)),
    };
    return { lesson: { text, pinned, project: project && await redact(project), ...dating }, problem };
  };
}
