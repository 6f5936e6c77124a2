/** Finds the pages and lessons that an item shows beside its material. @module */
import { jsonBytes } from "../../home/byte_budget.ts";
import { readIfText } from "../../home/derived_files.ts";
import { isUntrusted } from "../../home/fields.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { FrontmatterError } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { untrusted } from "../../home/text.ts";
import { searchMemory } from "../../recall/mod.ts";
import { lessonsInForce } from "../lessons/read.ts";
import { rankLessons } from "../lessons/similar.ts";
import { isCompiledPage } from "../pages/list.ts";
import { dayIn, pageView, parsePage } from "../pages/page.ts";

const MAX_PAGES = 6;

/** The search asks for more pages than an item shows, because some will be too long or of the other trust level. */
const MAX_CANDIDATES = 24;

/** Only this many of the newest lessons are ranked. */
const MAX_LESSONS_READ = 2000;

/** A page in an item. */
export interface ShownPage {
  path: string;
  /** The day of its newest fact. */
  updated?: string;
  content: string;
  /** The fingerprint of the page's file. The lease stores it, so that a write can detect a later edit. */
  print: string;
}

/** The paths of the compiled pages most like a text, best first. */
export async function relatedPages(home: Home, text: string): Promise<string[]> {
  const { hits } = await searchMemory(home, { query: text, kinds: ["page"], limit: MAX_CANDIDATES });
  return hits.map(({ path }) => path).filter(isCompiledPage);
}

/**
 * A page as an item shows it, or `undefined` if it cannot be read. An item of outside text sees only untrusted pages,
 * and any other item sees only trusted ones.
 */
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

/** Some pages, divided by how an item presents them. */
export interface FittedPages {
  shown: ShownPage[];
  /** Those that the model has already. */
  unchanged: ShownPage[];
  /** The paths of a few that did not fit. */
  others: string[];
}

/** Fits pages into `room` bytes, in the order given. One for which `isKnown` holds takes only the room of its path. */
export function fitPages(pages: ShownPage[], room: number, isKnown: (page: ShownPage) => boolean): FittedPages {
  const fitted: FittedPages = { shown: [], unchanged: [], others: [] };
  for (const page of pages) {
    const fits = !isKnown(page) && fitted.shown.length < MAX_PAGES && jsonBytes(page) <= room;
    if (fits) fitted.shown.push(page);
    else if (jsonBytes(page.path) > room) continue;
    else if (isKnown(page)) fitted.unchanged.push(page);
    else if (fitted.others.length < MAX_PAGES) fitted.others.push(page.path);
    else continue;
    room -= jsonBytes(fits ? page : page.path);
  }
  return fitted;
}

/**
 * The active lessons that share the rarest words with `material`, as many as fit in `room` bytes. The paths in `except`
 * are left out.
 */
export async function relatedLessons(
  home: Home,
  material: string,
  except: string[],
  room: number,
): Promise<{ id: string; text: string; project?: string }[]> {
  const lessons = (await lessonsInForce(home)).lessons.filter(({ path }) => !except.includes(path));
  const shown = [];
  for (const { lesson: { id, text, project } } of rankLessons(lessons.slice(0, MAX_LESSONS_READ), material)) {
    const lesson = { id, text, ...project && { project } };
    if ((room -= jsonBytes(lesson) + 1) < 0) break;
    shown.push(lesson);
  }
  return shown;
}
