/**
 * The lessons that are in force. Each is one file, and is in force until it moves to `retired/`. Hooks use this module,
 * so the YAML parser and the redactor are loaded only when a file has changed.
 * @module
 */
import { readIfText, writeDerived } from "../../home/derived_files.ts";
import { entries, ifAccessible, isWithin } from "../../home/disk.ts";
import { documentName, listDocuments } from "../../home/documents.ts";
import { UsageError } from "../../home/error.ts";
import { removeFile } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { cacheKey, cachePerFile } from "../../home/file_cache.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip } from "../../home/text.ts";
import { projectsNamed } from "../../tasks/index/project_folders.ts";
import { KNOWLEDGE_CACHE } from "../cache.ts";
import type { DescribedLesson } from "./lesson_file.ts";

/** Where a lesson goes once it is merged into another or withdrawn. */
export const RETIRED_FOLDER = `${LAYOUT.lessons}/retired`;

/**
 * Records when each lesson that has no date of its own was saved, because git does not keep a file's time. A record is
 * an empty file named `<lesson>-<milliseconds>`, so two clones never conflict.
 */
export const LESSON_DATES = `${LAYOUT.records}/lessons`;

/** The longest lesson, in characters. */
export const MAX_LESSON_LENGTH = 2000;

/** Ends the name of the file, beside a retired lesson, that says when and why it was retired. */
export const REASON_SUFFIX = ".why.md";

const LESSON_CACHE = `${KNOWLEDGE_CACHE}/lessons.json`;
const SHORT_ID_LENGTH = 6;

/** A correction or preference. Its text is redacted. */
export interface Lesson {
  /** Its file's name, without the extension. */
  id: string;
  /** The id that sessions and lists show. */
  short_id: string;
  path: string;
  text: string;
  /** Whether every session starts with it, however old it is. */
  pinned: boolean;
  /** The project that it is kept to, or several with commas. A general lesson has none. */
  project?: string;
}

/** A lesson with the time that it was given, in milliseconds. */
export interface DatedLesson extends Lesson {
  time: number;
  /** For a lesson with no date of its own, what its record in `LESSON_DATES` is named for. */
  dateKey?: string;
}

/** Whether a document is in the lessons' folder, and is not retired. */
export function isLessonPath(path: string): boolean {
  return isWithin(path, LAYOUT.lessons) && !isWithin(path, RETIRED_FOLDER) && !path.endsWith(REASON_SUFFIX);
}

/** A lesson's short id. It depends only on the path, so it stays the same through an edit and in every clone. */
export function shortId(path: string, length: number = SHORT_ID_LENGTH): string {
  return fingerprint(path.normalize()).slice(0, length);
}

/** The records in `LESSON_DATES`. For each lesson the earliest is first. */
function dateRecords(home: Home): { name: string; key: string; time: number }[] {
  return entries(`${home.root}/${LESSON_DATES}`).flatMap(({ name }) => {
    const [, key, time] = /^(\w+)-(\d+)$/.exec(name) ?? [];
    return key ? [{ name, key, time: Number(time) }] : [];
  });
}

/** What the lessons' folder holds. */
export interface LessonsInForce {
  /** Newest first. */
  lessons: DatedLesson[];
  /** Every file, including those that hold no lesson. */
  paths: string[];
  /** What is wrong with any of the files, by path. */
  problems: Record<string, string>;
  /** How many files a hook had no time to read. */
  unread: number;
}

/** Sorts the newest lesson first. */
export function byNewest(a: DatedLesson, b: DatedLesson): number {
  return b.time - a.time || (a.id < b.id ? 1 : -1);
}

function zoneOf(home: Home): string {
  // Sessions must get their lessons even when `USER.md` cannot be read, which the banner reports.
  return readIfText(home, LAYOUT.user) === undefined ? Temporal.Now.timeZoneId() : timeZone(home);
}

function lazyDescriber(home: Home, zone: string): (path: string) => Promise<DescribedLesson> {
  let describe: ((path: string) => Promise<DescribedLesson>) | undefined;
  return async (path) => (describe ??= await (await import("./lesson_file.ts")).lessonDescriber(home, zone))(path);
}

function lessonsIn(home: Home, files: [string, DescribedLesson][]): Pick<LessonsInForce, "lessons" | "problems"> {
  const isUndated = files.some(([, { lesson }]) => lesson?.dateKey);
  const recorded = Map.groupBy(isUndated ? dateRecords(home) : [], ({ key }) => key);
  const lessons = files.flatMap(([path, { lesson }]): DatedLesson[] =>
    lesson
      ? [{
        id: documentName(path),
        short_id: shortId(path),
        path,
        ...lesson,
        time: recorded.get(lesson.dateKey ?? "")?.[0]?.time ?? lesson.time,
      }]
      : []
  );
  for (const same of Map.groupBy(lessons, ({ short_id }) => short_id).values()) {
    if (same.length > 1) same.forEach((lesson) => lesson.short_id = shortId(lesson.path, 2 * SHORT_ID_LENGTH));
  }
  const problems = files.flatMap(([path, { problem }]) => problem ? [[path, problem]] : []);
  return { lessons: lessons.sort(byNewest), problems: Object.fromEntries(problems) };
}

/** Reads the lessons in force. Only the files that have changed since the last call are opened. */
export async function lessonsInForce(home: Home): Promise<LessonsInForce> {
  const [zone, paths] = [zoneOf(home), listDocuments(home, LAYOUT.lessons).filter(isLessonPath)];
  const keyOf = (path: string): string => `${zone} ${cacheKey(home, path)}`;
  // Names start with a date, so a hook that runs out of time has read the newest.
  const files = await cachePerFile(home, LESSON_CACHE, paths.toReversed(), lazyDescriber(home, zone), keyOf);
  return { ...lessonsIn(home, [...files].reverse()), paths, unread: paths.length - files.size };
}

/** Reads the lessons in these few files, with no cache. */
export async function lessonsAt(home: Home, paths: string[]): Promise<Pick<LessonsInForce, "lessons" | "problems">> {
  const [describe, files] = [lazyDescriber(home, zoneOf(home)), [] as [string, DescribedLesson][]];
  for (const path of paths) files.push([path, await describe(path)]);
  return lessonsIn(home, files);
}

/** Brings `LESSON_DATES` up to date with the lessons in force, if it can be written. */
export function recordDates(home: Home, lessons: DatedLesson[]): void {
  const undated = new Map(lessons.flatMap(({ dateKey, time }) => dateKey ? [[dateKey, time]] : []));
  const records = dateRecords(home);
  for (const { name, key } of records) {
    if (!undated.has(key)) ifAccessible(() => removeFile(home, `${LESSON_DATES}/${name}`));
  }
  for (const { key } of records) undated.delete(key);
  for (const [key, time] of undated) writeDerived(home, `${LESSON_DATES}/${key}-${time}`, "");
}

/** Whether a lesson holds in a session of this project. With no project, only a general lesson does. */
export function appliesTo(lesson: Pick<Lesson, "project">, project: string | undefined): boolean {
  if (lesson.project === undefined) return true;
  return project !== undefined &&
    lesson.project.split(", ").some((own) =>
      projectsNamed([project], own).length + projectsNamed([own], project).length > 0
    );
}

/** The one lesson that has this short id, id or path, or whose id ends with `-<name>`. */
export function findLesson(lessons: DatedLesson[], name: string): DatedLesson {
  const wanted = documentName(name.trim());
  const short = wanted.replace(/^\[(.*)\]$/, "$1").toLowerCase();
  const ways: ((lesson: Lesson) => boolean)[] = [
    ({ path }) => path === name,
    ({ id }) => id === wanted,
    ({ path }) => short.length >= SHORT_ID_LENGTH && shortId(path, short.length) === short,
    ({ id }) => id.endsWith(`-${wanted}`),
  ];
  const found = ways.values().map((way) => lessons.filter(way)).find(({ length }) => length > 0);
  if (found?.length === 1) return found[0]!;
  throw new UsageError(
    `"${clip(name, 200)}" is not the id of one lesson in force. \`kevin lessons list\` shows the ids.`,
  );
}
