/** Gives a session's start the lessons that it may show, without reading the thousands of older ones. @module */
import { isConflictCopy } from "../../home/conflict_copy.ts";
import { isDocument } from "../../home/documents.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import {
  type CheckedSet,
  dropWorkingSet,
  filesToRead,
  saveWorkingSet,
  splitByWatch,
  updateWorkingSet,
  type WorkingSet,
} from "../../home/working_set.ts";
import { LESSON_SET } from "../cache.ts";
import { foldersUnder } from "../pages/list.ts";
import { BUDGET, lessonLine, type OmittedLessons } from "./briefing.ts";
import {
  byNewest,
  type DatedLesson,
  isLessonPath,
  LESSON_DATES,
  lessonsAt,
  type LessonsInForce,
  lessonsInForce,
  recordDates,
  RETIRED_FOLDER,
} from "./read.ts";
import { BANNER_BUDGET, markOf, unseenAmong } from "./unseen.ts";

/** How many characters of each project's lessons are kept beyond those that a context has room for. */
const SPARE = 4000;
/** How many banners of unseen lessons are kept. */
const BANNERS = 4;

/** What the working set holds. */
export interface LessonData extends Pick<LessonsInForce, "lessons" | "problems"> {
  /** The lessons that are not among `lessons`, and how many of them no banner has shown. */
  omitted: OmittedLessons;
  omittedUnseen: number;
  /** How many characters of lessons can change before an omitted one might belong in a context. */
  spare: number;
}

/** The lessons for a session's start. */
export interface WorkingLessons extends Omit<LessonData, "spare"> {
  /** The working set that they now match, if one could be made. */
  set?: WorkingSet<LessonData>;
  /** Whether every file was looked at, and how many of them there was no time to read. */
  isFullCheck: boolean;
  unread: number;
}

function lengthOf(lessons: DatedLesson[]): number {
  return lessons.reduce((sum, lesson) => sum + lessonLine(lesson).length + 1, 0);
}

/** The fewest of the first lessons that take more than `length` characters. */
function firstFilling(lessons: DatedLesson[], length: number): DatedLesson[] {
  const last = lessons.findIndex((lesson) => (length -= lengthOf([lesson])) < 0);
  return last < 0 ? lessons : lessons.slice(0, last + 1);
}

async function checkAll(home: Home, key: string): Promise<WorkingLessons> {
  const checkedAt = Date.now();
  const folders = foldersUnder(home, LAYOUT.lessons, RETIRED_FOLDER);
  const { paths, problems, unread, ...found } = await lessonsInForce(home);
  const lessons = found.lessons.map((lesson) => ({ ...lesson, mark: markOf(lesson) }));
  const all = { lessons, problems, omitted: [], omittedUnseen: 0, isFullCheck: true, unread };
  if (unread > 0) {
    dropWorkingSet(home, LESSON_SET);
    return all;
  }
  recordDates(home, lessons);
  const unseen = unseenAmong(home, lessons);
  const byProject = Map.groupBy(lessons.filter(({ pinned }) => !pinned), ({ project }) => project);
  const needed = new Set([
    ...lessons.filter(({ pinned }) => pinned),
    ...byProject.values().flatMap((own) => firstFilling(own, BUDGET + SPARE)),
    ...firstFilling(unseen, BANNERS * BANNER_BUDGET),
  ].map(({ path }) => path));
  const [, omitted] = splitByWatch(lessons.filter(({ path }) => !needed.has(path) && !(path in problems)));
  const unwatched = new Set(omitted.map(({ path }) => path));
  const data: LessonData = {
    lessons: lessons.filter(({ path }) => !unwatched.has(path)),
    problems,
    omitted: [...Map.groupBy(omitted, ({ project }) => project)].map(([project, { length }]) => ({
      project,
      count: length,
    })),
    omittedUnseen: unseen.filter(({ path }) => unwatched.has(path)).length,
    spare: SPARE,
  };
  const watched = [LESSON_DATES, ...paths.filter((path) => !unwatched.has(path))];
  const check = { key, checkedAt, folders, watched, unwatched: [...unwatched], data };
  return { ...all, set: saveWorkingSet(home, LESSON_SET, check) };
}

/** The set's data after reading what has changed, or `undefined` if that is not enough. */
async function readChanges(home: Home, set: CheckedSet<LessonData>): Promise<LessonData | undefined> {
  const counts = (path: string, { isDirectory }: Deno.DirEntry): boolean =>
    isDirectory
      ? path !== RETIRED_FOLDER
      : isDocument(path) && isLessonPath(path) && !isConflictCopy(`${home.root}/${path}`);
  const paths = filesToRead(home, LESSON_SET, set, counts);
  if (!paths || paths.includes(LESSON_DATES)) return undefined;
  const before = set.data!;
  const replaced = before.lessons.filter(({ path }) => paths.includes(path));
  const changed = await lessonsAt(home, paths);
  const lessons = [...before.lessons.filter((lesson) => !replaced.includes(lesson)), ...changed.lessons].sort(byNewest);
  const spare = before.spare - lengthOf(replaced);
  if (spare < 0 || (before.omittedUnseen > 0 && lengthOf(unseenAmong(home, lessons)) < BANNER_BUDGET)) return undefined;
  const problems = Object.fromEntries(Object.entries(before.problems).filter(([path]) => !paths.includes(path)));
  return { ...before, lessons, spare, problems: { ...problems, ...changed.problems } };
}

/** The lessons that matter. In a large home it reads only what has changed in `set`, and otherwise it checks them all. */
export async function workingLessons(home: Home, key: string, set?: CheckedSet<LessonData>): Promise<WorkingLessons> {
  const data = set && await readChanges(home, set);
  if (!data) return await checkAll(home, key);
  const updated = set.isCurrent ? set : updateWorkingSet(home, LESSON_SET, set, data);
  return { ...data, set: updated, isFullCheck: false, unread: 0 };
}
