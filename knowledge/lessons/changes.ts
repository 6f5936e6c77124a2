/** Plans the file changes that add, pin or retire a lesson. @module */
import { documentName, withoutExtension } from "../../home/documents.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import { withFields } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { oneLine } from "../../home/text.ts";
import { normalized, rawFileName } from "../raw_names.ts";
import type { FileChange } from "../transaction.ts";
import { appliesTo, type Lesson, MAX_LESSON_LENGTH, REASON_SUFFIX, RETIRED_FOLDER, shortId } from "./read.ts";

/** Refuses text that cannot be a lesson. */
export function checkLesson(text: string): void {
  if (text.trim() === "") throw new UsageError('The lesson is empty. Give its text, such as "Never use tabs".');
  if (text.length <= MAX_LESSON_LENGTH) return;
  throw new UsageError(
    `A lesson has at most ${MAX_LESSON_LENGTH} characters, and this has ${text.length}. Shorten it, or use capture.`,
  );
}

/** The lesson that has this text and is for the same project, or is general too, if there is one. */
export function findDuplicateLesson<L extends Lesson>(lessons: L[], text: string, project?: string): L | undefined {
  const wanted = normalized(text);
  return lessons.find((lesson) =>
    (lesson.project === project || (lesson.project && appliesTo(lesson, project))) && normalized(lesson.text) === wanted
  );
}

/**
 * A new lesson with this redacted text, and the change that stores it. `origin` is the session or note that it came
 * from.
 */
export function newLesson(
  home: Home,
  { text, pinned, project }: Pick<Lesson, "text" | "pinned" | "project">,
  origin?: { path: string; day: string },
): { lesson: Lesson; change: FileChange } {
  const currentTime = now(home);
  // When two lessons disagree the newer one wins, so a lesson from old material gets that material's date.
  const isPast = origin && origin.day < currentTime.toPlainDate().toString();
  const time = isPast ? Temporal.PlainDate.from(origin.day).toZonedDateTime(currentTime.timeZoneId) : currentTime;
  const path = `${LAYOUT.lessons}/${rawFileName(time, text, text)}`;
  const created = time.toString({ timeZoneName: "never", smallestUnit: "second" });
  const fields = [
    `created: ${created}`,
    origin && `source: ${JSON.stringify(origin.path)}`,
    project && `project: ${JSON.stringify(project)}`,
    pinned && "pinned: true",
  ];
  return {
    lesson: { id: documentName(path), short_id: shortId(path), path, text, pinned, project },
    change: { path, after: `---\n${fields.filter(Boolean).join("\n")}\n---\n${text}\n` },
  };
}

/** The change that pins or unpins a lesson. */
export function pinChange(home: Home, { path }: Lesson, pinned: boolean): FileChange {
  const before = readText(home, path) ?? "";
  return { path, before, after: withFields(before, { pinned: pinned || undefined }, path) };
}

/** Where a lesson's file is once it is retired. */
export function retiredPath(path: string): string {
  return RETIRED_FOLDER + path.slice(LAYOUT.lessons.length);
}

/** The file that says when and why the lesson with this path in `retired/` was retired. */
export function reasonPath(path: string): string {
  return withoutExtension(path) + REASON_SUFFIX;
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

/**
 * The changes that put one lesson with this redacted text in the place of `replaced`. It holds where they did, and keeps
 * their pin. A lesson that already has the text stays in force, even if it is one of them.
 */
export function replacement(
  home: Home,
  lessons: Lesson[],
  { text, replaced, origin }: { text: string; replaced: Lesson[]; origin?: { path: string; day: string } },
): { lesson: Lesson; isNew: boolean; retired: Lesson[]; changes: FileChange[] } {
  const [project, pinned] = [replaced[0]?.project, replaced.some(({ pinned }) => pinned)];
  if (replaced.some((old) => old.project !== project)) {
    throw new KevinError("the lessons that it replaces are not all for the same project. Leave them apart");
  }
  const same = findDuplicateLesson([...replaced, ...lessons], text, project);
  const { lesson, change } = same
    ? { lesson: same, change: pinned && !same.pinned ? pinChange(home, same, true) : undefined }
    : newLesson(home, { text, pinned, project }, origin);
  const retired = replaced.filter(({ path }) => path !== lesson.path);
  const retirements = retired.flatMap((old) => retirementChanges(home, old, `replaced by [[${lesson.id}]]`));
  return {
    lesson: { ...lesson, pinned: pinned || lesson.pinned },
    isNew: !same,
    retired,
    changes: [...change ? [change] : [], ...retirements],
  };
}
