/** Builds the knowledge part of a session's start. It is loaded only when the cached briefing is stale. @module */
import { OutOfTime } from "../home/deadline.ts";
import { messageOf } from "../home/error.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { leaveToServer } from "../home/left_work.ts";
import { counted } from "../home/text.ts";
import { type CheckedSet, saveWorkingSet } from "../home/working_set.ts";
import type { Briefing, StartingSession } from "../hosts/briefing.ts";
import { HOSTS } from "../hosts/mod.ts";
import type { KnowledgeBriefing } from "./at_start.ts";
import { PAGE_SET } from "./cache.ts";
import { lessonBriefing } from "./lessons/briefing.ts";
import { announceUnseen, startSeenRecordIfOld, unseenAmong } from "./lessons/unseen.ts";
import { type LessonData, type WorkingLessons, workingLessons } from "./lessons/working_lessons.ts";
import { refreshCatalogue } from "./pages/catalogue.ts";
import { foldersUnder, pagePaths, RAW_FOLDER } from "./pages/list.ts";

/** Refreshes the catalogue, and records what it was made from under `key`. It says so if it cannot. */
export async function catalogueAtStart(home: Home, key: string): Promise<Briefing> {
  const checkedAt = Date.now();
  try {
    if (await refreshCatalogue(home)) {
      const [folders, watched] = [foldersUnder(home, LAYOUT.knowledge, RAW_FOLDER), pagePaths(home)];
      saveWorkingSet(home, PAGE_SET, { key, checkedAt, folders, watched: [LAYOUT.catalogue, ...watched] });
    }
    return {};
  } catch (error) {
    // The session must get its lessons even when the pages cannot be read.
    if (!(error instanceof OutOfTime)) return { banner: [`The catalogue is stale: ${messageOf(error)}`] };
    leaveToServer(home);
    return { context: `${LAYOUT.catalogue} may lack recent changes to the pages. \`recall\` has them.` };
  }
}

/** A briefing, and what the next start needs in order to reuse it. */
interface BuiltBriefing extends Pick<WorkingLessons, "set" | "isFullCheck"> {
  briefing: KnowledgeBriefing;
  /** The banner's lines for new lessons, which only this start shows. */
  news: string[];
  /** Whether the next start has no work left. */
  isDone: boolean;
}

/** Builds the lessons' briefing. `key` is what their working set is valid for. */
export async function buildBriefing(
  { home, host, project, isPreview, isHeadless }: StartingSession,
  key: string,
  set: CheckedSet<LessonData> | undefined,
): Promise<BuiltBriefing> {
  await startSeenRecordIfOld(home);
  const working = await workingLessons(home, key, set);
  const { lessons, problems, omitted, omittedUnseen, isFullCheck, unread } = working;
  const { text, shown, warning } = lessonBriefing(lessons, project, HOSTS[host].contextLimit, omitted);
  const others = isFullCheck && unread === 0 ? undefined : omittedUnseen;
  const { lines, isDone } = isPreview || isHeadless
    ? { lines: [], isDone: !isPreview && !others && unseenAmong(home, lessons).length === 0 }
    : announceUnseen(home, lessons, shown, others);
  if (unread > 0 && !isPreview) leaveToServer(home);
  const lacking = unread > 0 &&
    `There was no time to read ${counted(unread, "lesson")}. Run \`kevin lessons list --pinned\` before you act.`;
  const briefing = {
    context: [text, lacking].filter(Boolean).join("\n\n") || undefined,
    banner: [...Object.values(problems).slice(0, 3), ...warning ? [warning] : []],
    lessons: shown.map(({ short_id }) => short_id),
  };
  return { briefing, news: lines, isDone, isFullCheck, set: working.set };
}
