/** Plans the file changes that add or retire a lesson. @module */
import { UsageError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { oneLine } from "../../home/text.ts";
import { contentSuffix, normalized, rawFileName, stem } from "../raw_names.ts";
import type { FileChange } from "../transaction.ts";
import { type Lesson, lessonPaths, MAX_LESSON_LENGTH, readLessons, RETIRED_FOLDER } from "./read.ts";

/** Refuses text that cannot be a lesson. */
export function checkLesson(text: string): void {
  if (text.trim() === "") throw new UsageError('The lesson is empty. Give its text, such as "Never use tabs".');
  if (text.length <= MAX_LESSON_LENGTH) return;
  throw new UsageError(
    `A lesson has at most ${MAX_LESSON_LENGTH} characters, and this has ${text.length}. Shorten it, or use capture.`,
  );
}

/** The active lesson that has this text, if there is one. */
export function findDuplicateLesson(home: Home, text: string): Lesson | undefined {
  const suffix = contentSuffix(text);
  return readLessons(home, lessonPaths(home).filter((path) => path.endsWith(suffix)))
    .find((lesson) => normalized(lesson.text) === normalized(text));
}

/**
 * A new lesson with this redacted text, and the change that stores it. `origin` is the session or note that it came
 * from.
 */
export function newLesson(
  home: Home,
  text: string,
  origin?: { path: string; day: string },
): { lesson: Lesson; change: FileChange } {
  const currentTime = now(home);
  // When two lessons disagree the newer one wins, so a lesson from old material gets that material's date.
  const isPast = origin && origin.day < currentTime.toPlainDate().toString();
  const time = isPast ? Temporal.PlainDate.from(origin.day).toZonedDateTime(currentTime.timeZoneId) : currentTime;
  const path = `${LAYOUT.lessons}/${rawFileName(time, text, text)}`;
  const created = time.toString({ timeZoneName: "never", smallestUnit: "second" });
  const after = `---\ncreated: ${created}\n${origin ? `source: ${JSON.stringify(origin.path)}\n` : ""}---\n${text}\n`;
  return { lesson: { id: stem(path), path, text }, change: { path, after } };
}

/** Where a lesson's file is once it is retired. */
export function retiredPath(path: string): string {
  return RETIRED_FOLDER + path.slice(LAYOUT.lessons.length);
}

/** The file that says when and why the lesson with this path in `retired/` was retired. */
export function reasonPath(path: string): string {
  return path.replace(/(?:\.md)?$/, ".why.md");
}

/**
 * The changes that move a lesson to `retired/` and write the day and the reason in a file beside it. The lesson's bytes
 * do not change, so git sees an exact rename. Otherwise git guesses the rename, and two clones that both retire the
 * lesson can guess differently and conflict.
 */
export function retirementChanges(home: Home, { path }: Lesson, reason: string): FileChange[] {
  const before = readText(home, path) ?? "";
  const appended = (path: string, text: string): FileChange => {
    const earlier = readText(home, path);
    return { path, before: earlier, after: earlier === text ? text : (earlier ?? "") + text };
  };
  return [
    appended(retiredPath(path), before),
    appended(reasonPath(retiredPath(path)), `Retired ${now(home).toPlainDate()}: ${oneLine(reason)}\n`),
    { path, before },
  ];
}
