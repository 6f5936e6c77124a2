/** Lists the lessons for a model that reviews them. @module */
import { itemsThatFit } from "../../home/byte_budget.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { clip } from "../../home/text.ts";
import { dayAt } from "../../home/time.ts";
import { lessonBriefing, SMALLEST_CONTEXT } from "./briefing.ts";
import { lessonsInForce, MAX_LESSON_LENGTH } from "./read.ts";

const MAX_BYTES = 44_000;

/** A lesson as a review needs it. */
interface ListedLesson {
  id: string;
  text: string;
  day: string;
  pinned?: true;
  project?: string;
  /** Set when newer lessons leave it no room at the start of a session. */
  left_out?: true;
}

/** The lessons in force, newest first. `next` is the offset of the rest, when they do not all fit in a reply. */
export interface LessonPage {
  total: number;
  lessons: ListedLesson[];
  next?: number;
}

/** The lessons in force from `offset` on, as many as fit in one reply. */
export async function lessonPage(home: Home, offset: number): Promise<LessonPage> {
  const { lessons } = await lessonsInForce(home);
  const zone = timeZone(home);
  const shown = new Set(
    [...new Set(lessons.map(({ project }) => project))].flatMap((project) =>
      lessonBriefing(lessons, project?.split(", ")[0], SMALLEST_CONTEXT).shown
    ),
  );
  const listed = lessons.slice(offset).map((lesson): ListedLesson => ({
    id: lesson.short_id,
    text: clip(lesson.text, MAX_LESSON_LENGTH),
    day: dayAt(lesson.time, zone),
    pinned: lesson.pinned || undefined,
    project: lesson.project,
    left_out: shown.has(lesson) ? undefined : true,
  }));
  const page = itemsThatFit(listed, MAX_BYTES);
  return { total: lessons.length, lessons: page, next: page.length < listed.length ? offset + page.length : undefined };
}
