/**
 * Pages through the sessions that a sync has to compare with the tasks. It remembers each exchange that the agent has
 * dealt with, and not a time, because a session can be captured or pulled long after it took place.
 * @module
 */
import { jsonBytes } from "../../home/byte_budget.ts";
import { readJson } from "../../home/derived_files.ts";
import { writeText } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { isObject } from "../../home/json_value.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { DAY_MS } from "../../home/time.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { dayOf } from "../../tasks/dates/days.ts";
import { loadTasks } from "../../tasks/index/task_index.ts";
import { isFinished, type Task } from "../../tasks/task.ts";
import {
  type DigestContext,
  type Exchange,
  exchangesSince,
  lastTurn,
  type SessionDigest,
  sessionDigest,
} from "../../tasks/views/activity.ts";
import { type PartialList, type TaskBrief, taskBriefs } from "../../tasks/views/partial_list.ts";
import { byUrgency } from "../../tasks/views/urgency.ts";

const FILE = `${LAYOUT.local}/sync_sessions.json`;
/** A home's first sync looks back a week, or to its oldest open task within the longer period. */
const FIRST_LOOKBACK_MS = 7 * DAY_MS;
/** A session that reaches the home later than this after it took place is history, and moves no task. */
const LATE_ARRIVAL_MS = 30 * DAY_MS;
const MAX_TASKS = 80;
const PAGE_BYTES = 36_000;

/** Exchanges, each as the id of its last turn, with that turn's time in epoch milliseconds. */
type ExchangeTimes = Record<string, number>;

interface ReviewState {
  /** Earlier exchanges are not shown. */
  since: number;
  reviewed: ExchangeTimes;
  /** The page that was shown last. It counts as reviewed only once the agent says so. */
  offered: ExchangeTimes;
}

/** One page of the task step. */
export interface TaskPage {
  /** Names this page, so that a call which is sent twice does not finish the next one unseen. */
  page: string;
  /** Oldest first. `total` counts those on this page and on the pages to come. */
  sessions: PartialList<SessionDigest>;
  tasks: PartialList<TaskBrief>;
}

function readState(home: Home): ReviewState | undefined {
  const state = readJson<ReviewState>(home, FILE);
  return Number.isFinite(state?.since) && isObject(state?.reviewed) && isObject(state?.offered) ? state : undefined;
}

function pageName(offered: ExchangeTimes): string {
  return fingerprint(Object.keys(offered).sort().join()).slice(0, 6);
}

function firstSince(completed: string | undefined, open: Task[]): number {
  if (completed) return Date.parse(completed);
  const oldest = open.reduce((time, { created }) => Math.min(time, Date.parse(created ?? "") || time), Infinity);
  return Math.max(Date.now() - LATE_ARRIVAL_MS, Math.min(oldest, Date.now() - FIRST_LOOKBACK_MS));
}

/** The first exchanges whose rows fit in `room` bytes, and at least one. A long session goes on in the next page. */
async function fittingExchanges(exchanges: Exchange[], room: number, context: DigestContext): Promise<Exchange[]> {
  for (const [at, exchange] of exchanges.entries()) {
    const row = await sessionDigest([exchange], context);
    const { turn, asked, outcome, tasks } = row;
    room -= jsonBytes(exchanges[at - 1]?.session === exchange.session ? { turn, asked, outcome, tasks } : row) + 12;
    if (room < 0) return exchanges.slice(0, Math.max(1, at));
  }
  return exchanges;
}

/** Counts the last page as reviewed, unless `page` names another. Says whether it did. */
export function finishTaskPage(home: Home, page: string | undefined): boolean {
  const state = readState(home);
  if (!state || (page && page !== pageName(state.offered))) return false;
  writeText(home, FILE, JSON.stringify({ ...state, reviewed: { ...state.reviewed, ...state.offered }, offered: {} }));
  return true;
}

/**
 * The next page of exchanges, and the open tasks, led by those that the page mentions. With `isFollowing` the agent has
 * the list from an earlier page, and gets only the latter. `completed` is when a sync last finished.
 */
export async function nextTaskPage(
  home: HomeWithPolicy,
  completed: string | undefined,
  isFollowing: boolean,
): Promise<TaskPage> {
  const index = await loadTasks(home);
  const context = { taskIds: new Set(index.tasks.map(({ id }) => id)), redact: await loadRedactor(home, "show") };
  const open = Object.values(byUrgency(index.tasks.filter((task) => !isFinished(task)), dayOf(now(home)))).flat();
  const state = readState(home) ?? { since: firstSince(completed, open), reviewed: {} as ExchangeTimes };
  const waiting = (await exchangesSince(home, state.since)).filter((it) => !(lastTurn(it).id in state.reviewed));
  const exchanges = await fittingExchanges(waiting, PAGE_BYTES - Math.min(open.length, MAX_TASKS) * 240, context);
  const bySession = (list: Exchange[]): Exchange[][] => [...Map.groupBy(list, ({ session }) => session).values()];
  const shown = await Promise.all(bySession(exchanges).map((own) => sessionDigest(own, context)));
  const offered = Object.fromEntries(exchanges.map(lastTurn).map(({ id, time }) => [id, Date.parse(time)]));
  const since = waiting.length > 0 ? state.since : Math.max(state.since, Date.now() - LATE_ARRIVAL_MS);
  const reviewed = Object.fromEntries(Object.entries(state.reviewed).filter(([, time]) => time >= since));
  writeText(home, FILE, JSON.stringify({ since, reviewed, offered } satisfies ReviewState));
  const ids = new Set(shown.flatMap(({ tasks }) => tasks ?? []));
  const { mentioned = [], others = [] } = Object.groupBy(open, ({ id }) => ids.has(id) ? "mentioned" : "others");
  return {
    page: pageName(offered),
    sessions: { total: bySession(waiting).length, shown },
    tasks: { ...taskBriefs(index, [...mentioned, ...isFollowing ? [] : others], MAX_TASKS), total: open.length },
  };
}
