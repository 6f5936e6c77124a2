/** Lessons: one file each, in force until it moves to `retired/`. Session start reads them, so no YAML here. @module */
import { KevinError, UsageError } from "../../home/error.ts";
import { fileInfo, listFiles, readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { dayInName, stamp, stem } from "../raw_names.ts";

/** Where a lesson goes once it is merged into another or withdrawn. */
export const RETIRED = `${LAYOUT.lessons}/retired`;

/** The longest lesson, in characters. */
export const MAX_LESSON = 2000;

/** A correction or preference. */
export interface Lesson {
  /** Its file's name, without `.md`. */
  id: string;
  path: string;
  text: string;
}

/** The paths of the lessons in force, newest first. One written by hand counts from when it was last saved. */
export function lessonPaths(home: Home): string[] {
  const order = (path: string): string => {
    if (dayInName(path)) return path.slice(path.lastIndexOf("/") + 1);
    const saved = Temporal.Instant.fromEpochMilliseconds(fileInfo(home, path)?.mtime?.getTime() ?? 0);
    return stamp(saved.toZonedDateTimeISO(timeZone(home)));
  };
  return listFiles(home, LAYOUT.lessons).filter((path) => !path.startsWith(`${RETIRED}/`))
    .map((path) => ({ path, key: order(path) })).sort((a, b) => a.key < b.key ? 1 : -1).map(({ path }) => path);
}

/** The lesson in a file. A file that is missing, empty or marked as outside text holds none. */
function readLesson(home: Home, path: string): Lesson | undefined {
  const source = (readText(home, path) ?? "").replace(/\r\n?/g, "\n").trim();
  const frontmatter = /^---[ \t]*\n(?:[^]*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(source)?.[0] ?? "";
  const text = source.slice(frontmatter.length).trim();
  if (text === "" || /^["']?untrusted["']?\s*:(?!\s*["']?(?:false|no)\b)/im.test(frontmatter)) return undefined;
  return { id: stem(path), path, text };
}

/** The lessons in these files, read as they are asked for. `onUnreadable` hears of each file that is not text. */
export function* readLessons(home: Home, paths: string[], onUnreadable?: (why: string) => void): Generator<Lesson> {
  for (const path of paths) {
    try {
      const lesson = readLesson(home, path);
      if (lesson) yield lesson;
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
      onUnreadable?.(error.message);
    }
  }
}

/** The lesson in force that has this id or path, or whose id ends so. */
export function findLesson(home: Home, name: string): Lesson {
  const wanted = stem(name);
  const found = lessonPaths(home).filter((path) => stem(path) === wanted || stem(path).endsWith(`-${wanted}`));
  const lesson = found.length === 1 && readLesson(home, found[0]!);
  if (lesson) return lesson;
  throw new UsageError(`"${name}" is not the id of one lesson in force. Ids are the file names in ${LAYOUT.lessons}/.`);
}
