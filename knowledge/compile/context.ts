/** What an item shows beside its material: the pages and lessons most related to it. @module */
import { readIfText } from "../../home/derived_files.ts";
import { FrontmatterError } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { replyBytes } from "./batch.ts";
import { lessonPaths, readLessons } from "../lessons/read.ts";
import { isUntrusted } from "../notes/notes.ts";
import { dayIn, parsePage } from "../pages/page.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { untrusted } from "../../home/text.ts";
import { pageView } from "./view.ts";

const MAX_PAGES = 6;

/** Lessons are ranked among this many of the newest. */
const MAX_LESSONS_READ = 2000;

/** A page in an item. */
export interface ShownPage {
  path: string;
  /** The day of its newest fact. */
  updated?: string;
  content: string;
  /** The fingerprint of its file, for the lease. */
  print: string;
}

/** A page as an item shows it, if it can be read and its trust is the item's: neither kind is shown to the other. */
export async function showPage(
  home: Home,
  path: string,
  isOutside: boolean,
  redact: Redact,
): Promise<ShownPage | undefined> {
  const text = readIfText(home, path);
  if (text === undefined) return undefined;
  try {
    const page = parsePage(text, path);
    if (isUntrusted(page.fields) !== isOutside) return undefined;
    const view = await redact(pageView(page));
    const content = isOutside ? untrusted(view, path) : view;
    return { path, updated: dayIn(page.fields.updated), content, print: fingerprint(text) };
  } catch (error) {
    if (error instanceof FrontmatterError) return undefined;
    throw error;
  }
}

/** The first of these pages that fit in `room` bytes, and the paths of the next few. */
export async function fitPages(
  paths: string[],
  room: number,
  show: (path: string) => Promise<ShownPage | undefined>,
): Promise<{ shown: ShownPage[]; others: string[] }> {
  const [shown, others]: [ShownPage[], string[]] = [[], []];
  for (const path of paths) {
    const page = await show(path);
    if (!page) continue;
    const fits = shown.length < MAX_PAGES && replyBytes(page) <= room;
    if (fits) shown.push(page);
    else if (others.length < MAX_PAGES && replyBytes(path) <= room) others.push(path);
    else continue;
    room -= replyBytes(fits ? page : path);
  }
  return { shown, others };
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/\p{sc=Han}|[\p{L}\p{N}]{3,6}/gu));
}

/** The lessons in force that share the rarest words with `material`, in `room` bytes, leaving out `except`. */
export async function relatedLessons(
  home: Home,
  material: string,
  except: string[],
  room: number,
  redact: Redact,
): Promise<{ id: string; text: string }[]> {
  const wanted = wordsOf(material);
  const paths = lessonPaths(home).filter((path) => !except.includes(path)).slice(0, MAX_LESSONS_READ);
  const lessons = [...readLessons(home, paths)].map((it) => ({
    ...it,
    words: [...wordsOf(it.text).intersection(wanted)],
  }));
  const holders = Map.groupBy(lessons.flatMap(({ words }) => words), (word) => word);
  const ranked = lessons
    .map((lesson) => ({ ...lesson, score: lesson.words.reduce((sum, word) => sum + 1 / holders.get(word)!.length, 0) }))
    .sort((a, b) => b.score - a.score);
  const shown = [];
  for (const { id, text } of ranked) {
    const lesson = { id, text: await redact(text) };
    if ((room -= replyBytes(lesson) + 1) < 0) break;
    shown.push(lesson);
  }
  return shown;
}
