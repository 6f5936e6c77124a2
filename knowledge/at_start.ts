import { readJson, writeCache, writeDerived } from "../home/derived_files.ts";
import { stat } from "../home/disk.ts";
import { fileStamp } from "../home/file_stamp.ts";
import type { Home } from "../home/home.ts";
import { leaveToServer } from "../home/left_work.ts";
import { rulesStamp } from "../home/rules_stamp.ts";
import { counted } from "../home/text.ts";
import { checkWorkingSet, lastFullCheck, type WorkingSet } from "../home/working_set.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import { COMPILE_RUNS, KNOWLEDGE_CACHE, LESSON_SET, PAGE_SET, SEEN_LESSONS } from "./cache.ts";
import type { LessonData } from "./lessons/working_lessons.ts";

const START_CACHE = `${KNOWLEDGE_CACHE}/start.json`;

/** The knowledge part of a session's start. */
export interface KnowledgeBriefing extends Briefing {
  /** The short ids of the lessons that the context includes. */
  lessons: string[];
}

/** The lessons' briefing for each host and project, with a stamp of what they were built from. */
interface StartCache {
  stamp: string;
  briefings: Record<string, KnowledgeBriefing>;
}

const slowPath = (): Promise<typeof import("./briefing.ts")> => import("./briefing.ts");

/** What the working sets of the lessons and the pages are valid for. */
export function knowledgeKey(home: Home, zone: string): string {
  return `${rulesStamp(home)} ${zone}`;
}

/** For a briefing that was made from a working set, asks the server for a full check, and says what it may lack. */
function withUncheckedNote(
  { home, now, isPreview }: StartingSession,
  briefing: KnowledgeBriefing,
  set: WorkingSet<LessonData> | undefined,
): KnowledgeBriefing {
  if (!set?.unwatched) return briefing;
  if (!isPreview) leaveToServer(home);
  const note =
    `The files of ${counted(set.unwatched, "older lesson")} were last checked at ${lastFullCheck(set, now)}. ` +
    "One that was pinned by hand since is not here yet, but `kevin lessons list --pinned` has it.";
  return { ...briefing, context: `${briefing.context ?? ""}\n\n${note}`.trimStart() };
}

async function lessonsAtStart(start: StartingSession, key: string): Promise<KnowledgeBriefing> {
  const { home, host, project = "" } = start;
  const set = start.checksAll ? undefined : checkWorkingSet<LessonData>(home, LESSON_SET, key);
  const stampOf = (version: string): string => `${version} ${fileStamp(stat(`${home.root}/${SEEN_LESSONS}`))}`;
  const last = set?.isCurrent ? readJson<StartCache>(home, START_CACHE) : undefined;
  const known = last && last.stamp === stampOf(set!.version) ? last.briefings : undefined;
  const cached = known?.[`${host} ${project}`];
  if (cached) return withUncheckedNote(start, cached, set);
  const built = await (await slowPath()).buildBriefing(start, key, set);
  const briefings = { ...known, [`${host} ${project}`]: built.briefing };
  // The old briefings are overwritten either way, because they may hold text that is now secret.
  const cache = built.isDone && built.set ? { stamp: stampOf(built.set.version), briefings } : {};
  if (!start.isPreview) writeCache(home, START_CACHE, cache);
  const briefing = { ...built.briefing, banner: [...built.briefing.banner ?? [], ...built.news] };
  return withUncheckedNote(start, briefing, built.isFullCheck ? undefined : built.set);
}

/**
 * Gives a new session its lessons, shows the user those that are new, and refreshes the catalogue. If nothing has
 * changed, it opens no lesson or page.
 */
export async function knowledgeAtStart(start: StartingSession): Promise<KnowledgeBriefing> {
  const { home, now } = start;
  // After a compaction or `/clear`, the model no longer has what a compile sent it.
  if (stat(`${home.root}/${COMPILE_RUNS}`)?.size) writeDerived(home, COMPILE_RUNS, "");
  const key = knowledgeKey(home, now.timeZoneId);
  const { lessons, context, banner = [] } = await lessonsAtStart(start, key);
  const pages = checkWorkingSet(home, PAGE_SET, key)?.isCurrent
    ? {}
    : await (await slowPath()).catalogueAtStart(home, key);
  return {
    lessons,
    context: [context, pages.context].filter(Boolean).join("\n\n") || undefined,
    banner: [...pages.banner ?? [], ...banner],
  };
}
