/**
 * Reads lessons. Each is one file, and is active until it moves to `retired/`. The session-start hook uses this module,
 * so it must not load the YAML parser.
 * @module
 */
import { listDocuments } from "../../home/documents.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { fileInfo, readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { dayInName, stem, timePrefix } from "../raw_names.ts";

/** Where a lesson goes once it is merged into another or withdrawn. */
export const RETIRED_FOLDER = `${LAYOUT.lessons}/retired`;

/** The longest lesson, in characters. */
export const MAX_LESSON_LENGTH = 2000;

/** A correction or preference. */
export interface Lesson {
  /** Its file's name, without `.md`. */
  id: string;
  path: string;
  text: string;
}

/**
 * The paths of the active lessons, newest first. A file with no date in its name is ordered by its modification time.
 */
export function lessonPaths(home: Home): string[] {
  const sortKey = (path: string): string => {
    if (dayInName(path)) return path.slice(path.lastIndexOf("/") + 1);
    const saved = Temporal.Instant.fromEpochMilliseconds(fileInfo(home, path)?.mtime?.getTime() ?? 0);
    return timePrefix(saved.toZonedDateTimeISO(timeZone(home)));
  };
  return listDocuments(home, LAYOUT.lessons).filter((path) => !path.startsWith(`${RETIRED_FOLDER}/`))
    .map((path) => ({ path, key: sortKey(path) })).sort((a, b) => a.key < b.key ? 1 : -1).map(({ path }) => path);
}

/** The lesson in a file. A file that is missing, empty or marked as outside text holds none. */
function readLesson(home: Home, path: string): Lesson | undefined {
  const source = (readText(home, path) ?? "").replace(/\r\n?/g, "\n").trim();
  const frontmatter = /^---[ \t]*\n(?:[^]*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/.exec(source)?.[0] ?? "";
  const text = source.slice(frontmatter.length).trim();
  if (text === "" || /^["']?untrusted["']?\s*:(?!\s*["']?(?:false|no)\b)/im.test(frontmatter)) return undefined;
  return { id: stem(path), path, text };
}

/**
 * Reads the lessons in these files lazily. `onUnreadable` gets the message for each file that cannot be read as text.
 */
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

/**
 * The one active lesson that has this id or path, or whose id ends with `-<name>`. Throws if there is not exactly one.
 */
export function findLesson(home: Home, name: string): Lesson {
  const wanted = stem(name);
  const found = lessonPaths(home).filter((path) => stem(path) === wanted || stem(path).endsWith(`-${wanted}`));
  const lesson = found.length === 1 && readLesson(home, found[0]!);
  if (lesson) return lesson;
  throw new UsageError(`"${name}" is not the id of one lesson in force. Ids are the file names in ${LAYOUT.lessons}/.`);
}
