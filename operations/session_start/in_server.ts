/** The server's part of a session's start: it does what the hooks had no time for. @module */
import { messageOf } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { hasNeededServer, markLeftWorkDone, workLeftSince } from "../../home/left_work.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { unwatchedIn } from "../../home/working_set.ts";
import { knowledgeKey } from "../../knowledge/at_start.ts";
import { catalogueAtStart } from "../../knowledge/briefing.ts";
import { LESSON_SET } from "../../knowledge/cache.ts";
import { workingLessons } from "../../knowledge/lessons/working_lessons.ts";
import { type HomeWithPolicy, openHome } from "../../policy/open_home.ts";
import { catchUp } from "../../sessions/capture/catch_up.ts";
import { reportFailure } from "../../sessions/hook_failures.ts";
import { dayOf } from "../../tasks/dates/days.ts";
import { openTasks } from "../../tasks/index/open_tasks.ts";
import { TASK_SET } from "../../tasks/index/task_set.ts";
import { isFinished } from "../../tasks/task.ts";
import { refreshSummary } from "../../tasks/views/summary.ts";
import { type Lacking, writeLateNotice } from "./late_notice.ts";

/** How often the server looks for a hook's request, and how long it waits after a failure. */
const POLL_MS = 500;
const RETRY_MS = 60_000;

/** Checks every task, lesson and page, and then captures every missed turn. */
export async function finishLeftWork(home: HomeWithPolicy): Promise<void> {
  const [time, lacking] = [now(home), [] as Lacking[]];
  const [isOldTask, isOldLesson] = [unwatchedIn(home, TASK_SET), unwatchedIn(home, LESSON_SET)];
  const index = await openTasks({ home, now: time }, undefined);
  await refreshSummary(home, index, dayOf(time), await loadRedactor(home, "show"));
  if (index.tasks.some((task) => !isFinished(task) && isOldTask(task.path))) lacking.push("tasks");
  const key = knowledgeKey(home, time.timeZoneId);
  const { lessons } = await workingLessons(home, key);
  if (lessons.some(({ pinned, path }) => pinned && isOldLesson(path))) lacking.push("lessons");
  if (lacking.length > 0) writeLateNotice(home, lacking);
  await catalogueAtStart(home, key);
  const { problems } = await catchUp(home, Infinity);
  for (const problem of problems) await reportFailure(home, "session-start", problem);
  markLeftWorkDone(home);
}

/**
 * Finishes what a hook leaves, for as long as the server runs. Some hosts run the hook only with the first prompt, so
 * in a home that has needed this before, it is also done at once.
 */
export function keepFinishingLeftWork(home: Home): void {
  const look = async (isDue: boolean): Promise<void> => {
    let pause = POLL_MS;
    try {
      // The deny rules may have changed since the server started.
      if (isDue || workLeftSince(home)) await finishLeftWork(openHome(home.root));
      // Where the request cannot be closed, as on a full disk, the work must not go round for ever.
      if (workLeftSince(home)) pause = RETRY_MS;
    } catch (error) {
      console.error(messageOf(error));
      pause = RETRY_MS;
    }
    Deno.unrefTimer(setTimeout(() => look(false), pause));
  };
  Deno.unrefTimer(setTimeout(() => look(hasNeededServer(home)), POLL_MS));
}
