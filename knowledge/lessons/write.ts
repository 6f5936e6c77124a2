/** Adding, listing, pinning, merging and retiring lessons. @module */
import { UsageError } from "../../home/error.ts";
import { requireVersion } from "../../home/file_version.ts";
import { readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { readLinks } from "../../home/links.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { projectNames } from "../../tasks/index/project_folders.ts";
import { projectFolder } from "../../tasks/projects/folders.ts";
import { refuseWhileCompilingOutsideText } from "../compile/leases.ts";
import { transact, withKnowledgeLock } from "../transaction.ts";
import { lessonBriefing, SMALLEST_CONTEXT } from "./briefing.ts";
import { checkLesson, findDuplicateLesson, newLesson, pinChange, replacement, retirementChanges } from "./changes.ts";
import { appliesTo, type DatedLesson, findLesson, type Lesson, lessonsInForce, recordDates } from "./read.ts";
import { rankLessons } from "./similar.ts";
import { startSeenRecordIfOld } from "./unseen.ts";

const MAX_SIMILAR = 5;
const MIN_LIKENESS = 0.2;

/** A lesson that was saved. */
export interface SavedLesson extends Lesson {
  duplicate: boolean;
  /** The lessons in force that are most like it, and that it may contradict. Each `id` is the short one. */
  similar: Pick<Lesson, "id" | "text" | "pinned" | "project">[];
  /** Set when its project has neither a folder in `projects/` nor a linked one, as after a slip in the name. */
  unknown_project?: true;
}

function withoutDate({ time: _time, dateKey: _dateKey, ...lesson }: Lesson & Partial<DatedLesson>): Lesson {
  return lesson;
}

/** Runs `work` on the lessons in force, under the lock. */
function withLessons<T>(home: Home, work: (lessons: DatedLesson[]) => T): Promise<T> {
  refuseWhileCompilingOutsideText(home);
  return withKnowledgeLock(home, async () => {
    await startSeenRecordIfOld(home);
    const { lessons } = await lessonsInForce(home);
    recordDates(home, lessons);
    return work(lessons);
  });
}

function isKnownProject(home: Home, project: string): boolean {
  return projectNames(home).includes(project) ||
    readLinks().some((link) => link.home === home.root && link.project === project);
}

function similarLessons(lessons: Lesson[], { text, project }: Lesson): SavedLesson["similar"] {
  const rivals = lessons.filter((other) => project === undefined || appliesTo(other, project));
  return rankLessons(rivals, text).filter(({ likeness }) => likeness >= MIN_LIKENESS).slice(0, MAX_SIMILAR)
    .map(({ lesson: { short_id, text, pinned, project } }) => ({
      id: short_id,
      text: clip(oneLine(text), 500),
      pinned,
      project,
    }));
}

/**
 * Stores a lesson for later sessions. A duplicate is stored again only when the earlier copy is too old to fit in the
 * briefing, and that copy is then retired. With `pin`, the earlier copy is pinned.
 */
export async function addLesson(
  home: Home,
  given: string,
  options: { pin?: boolean; project?: string } = {},
): Promise<SavedLesson> {
  checkLesson(given);
  const redact = await loadRedactor(home, "store");
  const text = (await redact(given)).trim();
  const project = options.project && projectFolder(home, await redact(options.project));
  return withLessons(home, (lessons) => {
    const same = findDuplicateLesson(lessons, text, project);
    const pinned = options.pin || same?.pinned || false;
    let lesson: Lesson;
    if (same && (pinned || lessonBriefing(lessons, project, SMALLEST_CONTEXT).shown.includes(same))) {
      if (pinned !== same.pinned) transact(home, [pinChange(home, same, pinned)]);
      lesson = { ...withoutDate(same), pinned };
    } else {
      const added = newLesson(home, { text, pinned, project });
      lesson = added.lesson;
      transact(home, [added.change, ...same ? retirementChanges(home, same, `said again as [[${lesson.id}]]`) : []]);
    }
    return {
      ...lesson,
      duplicate: same !== undefined,
      similar: similarLessons(lessons.filter((other) => other !== same), lesson),
      unknown_project: project && !isKnownProject(home, project) ? true : undefined,
    };
  });
}

/** The lessons in force, newest first: all of them, or only the pinned ones or one project's own. */
export async function listLessons(home: Home, only: { pinned?: boolean; project?: string } = {}): Promise<Lesson[]> {
  const project = only.project && projectFolder(home, only.project);
  return (await lessonsInForce(home)).lessons
    .filter((lesson) => (!only.pinned || lesson.pinned) && (!project || lesson.project && appliesTo(lesson, project)))
    .map(withoutDate);
}

/** Pins or unpins a lesson. */
export function pinLesson(home: Home, name: string, pinned: boolean): Promise<Lesson> {
  return withLessons(home, (lessons) => {
    const lesson = findLesson(lessons, name);
    if (lesson.pinned !== pinned) transact(home, [pinChange(home, lesson, pinned)]);
    return { ...withoutDate(lesson), pinned };
  });
}

/** The briefing shows a lesson that two clones both stored only once, so its id must stand for every copy. */
function withCopies(lessons: Lesson[], lesson: Lesson): Lesson[] {
  return [
    ...new Set([lesson, ...lessons.filter(({ text, project }) => text === lesson.text && project === lesson.project)]),
  ];
}

/** The lesson that stands after a merge, with the short ids of those that it replaced. */
export type MergedLessons = Lesson & { retired: string[] };

/** Puts one lesson in the place of these, in one transaction. With one id, it rewords that lesson, unless it has changed since `version`. */
export async function mergeLessons(
  home: Home,
  names: string[],
  given: string,
  version?: string,
): Promise<MergedLessons> {
  checkLesson(given);
  const text = (await (await loadRedactor(home, "store"))(given)).trim();
  return withLessons(home, (lessons) => {
    const replaced = [...new Set(names.flatMap((name) => withCopies(lessons, findLesson(lessons, name))))];
    requireVersion(readText(home, replaced[0]!.path) ?? "", version);
    if (new Set(replaced.map(({ project }) => project)).size > 1) {
      throw new UsageError("These lessons are not all for the same project. Retire those that another one covers.");
    }
    const { lesson, retired, changes } = replacement(home, lessons, { text, replaced });
    transact(home, changes);
    return { ...withoutDate(lesson), retired: retired.map(({ short_id }) => short_id) };
  });
}

/** Retires a lesson. Its file is kept in `retired/`, with the reason. */
export async function retireLesson(home: Home, name: string, given: string): Promise<Lesson> {
  const reason = await (await loadRedactor(home, "store"))(given);
  return withLessons(home, (lessons) => {
    const lesson = findLesson(lessons, name);
    const changes = withCopies(lessons, lesson).flatMap((copy) => retirementChanges(home, copy, reason));
    transact(home, changes);
    return { ...withoutDate(lesson), path: changes[0]!.path };
  });
}
