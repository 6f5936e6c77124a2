/** What adding and retiring a lesson do to the files. @module */
import { UsageError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { oneLine } from "../../home/text.ts";
import { type Lesson, lessonPaths, MAX_LESSON, readLessons, RETIRED } from "./read.ts";
import { contentSuffix, normalized, rawName, stem } from "../raw_names.ts";
import type { Change } from "../transaction.ts";

/** Refuses text that cannot be a lesson. */
export function checkLesson(text: string): void {
  if (text.trim() === "") throw new UsageError('The lesson is empty. Give its text, such as "Never use tabs".');
  if (text.length <= MAX_LESSON) return;
  throw new UsageError(
    `A lesson has at most ${MAX_LESSON} characters, and this has ${text.length}. Shorten it, or use capture.`,
  );
}

/** The lesson in force that has this text, if one does. */
export function sameLesson(home: Home, text: string): Lesson | undefined {
  const suffix = contentSuffix(text);
  return readLessons(home, lessonPaths(home).filter((path) => path.endsWith(suffix)))
    .find((lesson) => normalized(lesson.text) === normalized(text));
}

/** A new lesson with this redacted text, and the change that stores it. `said` is the session or note that it came from. */
export function newLesson(
  home: Home,
  text: string,
  said?: { path: string; day: string },
): { lesson: Lesson; change: Change } {
  const present = now(home);
  // The newer of two lessons holds, so one from old material must not pass for today's.
  const isPast = said && said.day < present.toPlainDate().toString();
  const time = isPast ? Temporal.PlainDate.from(said.day).toZonedDateTime(present.timeZoneId) : present;
  const path = `${LAYOUT.lessons}/${rawName(time, text, text)}`;
  const created = time.toString({ timeZoneName: "never", smallestUnit: "second" });
  const after = `---\ncreated: ${created}\n${said ? `source: ${JSON.stringify(said.path)}\n` : ""}---\n${text}\n`;
  return { lesson: { id: stem(path), path, text }, change: { path, after } };
}

/** Where a lesson's file is once it is retired. */
export function retiredPath(path: string): string {
  return RETIRED + path.slice(LAYOUT.lessons.length);
}

/** The file that says when and why the lesson with this path in `retired/` was retired. */
export function reasonPath(path: string): string {
  return path.replace(/(?:\.md)?$/, ".why.md");
}

/**
 * The changes that move a lesson to `retired/`, with the day and the reason beside it. Its own bytes stay: otherwise
 * git guesses where it went, and two clones that both retire it can guess differently, which is a conflict.
 */
export function retirement(home: Home, { path }: Lesson, reason: string): Change[] {
  const before = readText(home, path) ?? "";
  const appended = (path: string, text: string): Change => {
    const earlier = readText(home, path);
    return { path, before: earlier, after: earlier === text ? text : (earlier ?? "") + text };
  };
  return [
    appended(retiredPath(path), before),
    appended(reasonPath(retiredPath(path)), `Retired ${now(home).toPlainDate()}: ${oneLine(reason)}\n`),
    { path, before },
  ];
}
