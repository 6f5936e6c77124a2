/** Builds the knowledge part of a session's start. It is loaded only when the cached briefing is stale. @module */
import { entries } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import { locate } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import type { StartingSession } from "../hosts/briefing.ts";
import { HOSTS } from "../hosts/mod.ts";
import type { KnowledgeBriefing } from "./at_start.ts";
import { lessonBriefing } from "./lessons/briefing.ts";
import { LESSON_DATES, lessonsInForce, recordDates } from "./lessons/read.ts";
import { announceUnseen, startSeenRecordIfOld } from "./lessons/unseen.ts";
import { refreshCatalogue } from "./pages/catalogue.ts";
import { pagePaths, RAW_FOLDER } from "./pages/list.ts";

/**
 * Checking thousands of files would double a start's time. So beyond the pinned lessons and this many of the newest, a
 * file that is edited in place is noticed only after `RECHECK_MS`. One that is added or replaced changes its folder.
 */
const MAX_WATCHED_LESSONS = 400;
const RECHECK_MS = 10 * 60_000;

function foldersUnder(home: Home, folder: string): string[] {
  const subfolders = entries(locate(home, folder, "read")).filter(({ name, isDirectory }) =>
    isDirectory && name[0] !== "."
  )
    .map(({ name }) => `${folder}/${name}`).filter((path) =>
      path !== RAW_FOLDER && !home.denial(`${home.root}/${path}`, "read")
    );
  return [folder, ...subfolders.flatMap((path) => foldersUnder(home, path))];
}

/** A briefing, and what the next start needs in order to reuse it. */
interface BuiltBriefing {
  briefing: KnowledgeBriefing;
  /** The banner's lines for new lessons, which only this start shows. */
  news: string[];
  /** The files and folders that it and the catalogue depend on. It is missing when the next start has work left. */
  watched?: string[];
  /** When it must be built again even if those are unchanged, in milliseconds. */
  expires?: number;
}

/** Refreshes the catalogue and builds the briefing. */
export async function buildBriefing({ home, host, project, isPreview }: StartingSession): Promise<BuiltBriefing> {
  const failures: string[] = [];
  let watched: string[] | undefined;
  try {
    if (await refreshCatalogue(home)) {
      const folders = [LAYOUT.knowledge, LAYOUT.lessons].flatMap((folder) => foldersUnder(home, folder));
      watched = [LAYOUT.catalogue, ...folders, ...pagePaths(home), LESSON_DATES];
    }
  } catch (error) {
    // The session must get its lessons even when the pages cannot be read.
    failures.push(`The catalogue is stale: ${messageOf(error)}`);
  }
  await startSeenRecordIfOld(home);
  const { lessons, problems, paths } = await lessonsInForce(home);
  recordDates(home, lessons);
  const { text, shown, warning } = lessonBriefing(lessons, project, HOSTS[host].contextLimit);
  const { lines, isDone } = isPreview ? { lines: [], isDone: false } : announceUnseen(home, lessons, shown);
  const briefing = {
    context: text || undefined,
    banner: [...problems.slice(0, 3), ...failures, ...warning ? [warning] : []],
    lessons: shown.map(({ short_id }) => short_id),
  };
  const unwatched = new Set(lessons.filter(({ pinned }) => !pinned).slice(MAX_WATCHED_LESSONS).map(({ path }) => path));
  return {
    briefing,
    news: lines,
    watched: isDone ? watched?.concat(paths.filter((path) => !unwatched.has(path))) : undefined,
    expires: unwatched.size > 0 ? Date.now() + RECHECK_MS : undefined,
  };
}
