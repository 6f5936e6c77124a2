/** Adding, listing and retiring lessons. @module */
import type { Home } from "../../home/home.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { refuseWhileCompilingOutsideText } from "../compile/leases.ts";
import { transact, withKnowledgeLock } from "../transaction.ts";
import { lessonBriefing } from "./briefing.ts";
import { checkLesson, findDuplicateLesson, newLesson, retirementChanges } from "./changes.ts";
import { findLesson, type Lesson, lessonPaths, readLessons } from "./read.ts";

/**
 * Stores a lesson for later sessions. A duplicate is stored again only when the earlier copy is too old to fit in the
 * briefing, and that copy is then retired.
 */
export async function addLesson(home: Home, given: string): Promise<Lesson & { duplicate: boolean }> {
  refuseWhileCompilingOutsideText(home);
  checkLesson(given);
  const redact = await loadRedactor(home, "store");
  const text = (await redact(given)).trim();
  return withKnowledgeLock(home, async () => {
    const same = findDuplicateLesson(home, text);
    if (same && (await lessonBriefing(home, redact)).shown.includes(same.path)) return { ...same, duplicate: true };
    const { lesson, change } = newLesson(home, text);
    transact(home, [change, ...same ? retirementChanges(home, same, `said again as [[${lesson.id}]]`) : []]);
    return { ...lesson, duplicate: same !== undefined };
  });
}

/** The active lessons, newest first and redacted. */
export async function listLessons(home: Home): Promise<Lesson[]> {
  const redact = await loadRedactor(home, "show");
  const lessons = [...readLessons(home, lessonPaths(home))];
  for (const lesson of lessons) lesson.text = await redact(lesson.text);
  return lessons;
}

/** Retires a lesson. Its file is kept in `retired/`, with the reason. */
export async function retireLesson(home: Home, name: string, reason: string): Promise<Lesson> {
  refuseWhileCompilingOutsideText(home);
  const redact = await loadRedactor(home, "store");
  return withKnowledgeLock(home, async () => {
    const lesson = findLesson(home, name);
    const changes = retirementChanges(home, lesson, await redact(reason));
    transact(home, changes);
    return { id: lesson.id, path: changes[0]!.path, text: await redact(lesson.text) };
  });
}
