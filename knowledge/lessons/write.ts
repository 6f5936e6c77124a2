/** Adding, listing and retiring lessons. @module */
import type { Home } from "../../home/home.ts";
import { refuseAmidOutsideText } from "../compile/leases.ts";
import { checkLesson, newLesson, retirement, sameLesson } from "./changes.ts";
import { findLesson, type Lesson, lessonPaths, readLessons } from "./read.ts";
import { transact, withKnowledge } from "../transaction.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { lessonBriefing } from "./briefing.ts";

/** Stores a lesson, so that the next session starts with it. One that every session already gets is not stored again. */
export async function addLesson(home: Home, given: string): Promise<Lesson & { duplicate: boolean }> {
  refuseAmidOutsideText(home);
  checkLesson(given);
  const redact = await loadRedactor(home, "store");
  const text = (await redact(given)).trim();
  return withKnowledge(home, async () => {
    const same = sameLesson(home, text);
    if (same && (await lessonBriefing(home, redact)).shown.includes(same.path)) return { ...same, duplicate: true };
    const { lesson, change } = newLesson(home, text);
    transact(home, [change, ...same ? retirement(home, same, `said again as [[${lesson.id}]]`) : []]);
    return { ...lesson, duplicate: same !== undefined };
  });
}

/** The lessons in force, newest first. */
export async function listLessons(home: Home): Promise<Lesson[]> {
  const redact = await loadRedactor(home, "show");
  const lessons = [...readLessons(home, lessonPaths(home))];
  for (const lesson of lessons) lesson.text = await redact(lesson.text);
  return lessons;
}

/** Takes a lesson out of force. Its file is kept, with the reason. */
export async function retireLesson(home: Home, name: string, reason: string): Promise<Lesson> {
  refuseAmidOutsideText(home);
  const redact = await loadRedactor(home, "store");
  return withKnowledge(home, async () => {
    const lesson = findLesson(home, name);
    const changes = retirement(home, lesson, await redact(reason));
    transact(home, changes);
    return { id: lesson.id, path: changes[0]!.path, text: await redact(lesson.text) };
  });
}
