/** Summarises recent sessions for the briefing, review and sync skills. @module */
import { jsonBytes } from "../../home/byte_budget.ts";
import type { Home } from "../../home/home.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { sessionsActiveSince } from "../../sessions/active.ts";
import { applyCuts } from "../../sessions/digest/cuts.ts";
import { machineTextCuts } from "../../sessions/digest/machine_text.ts";
import { replyCuts } from "../../sessions/digest/narration.ts";
import { isEcho, newText, type Session, type Turn } from "../../sessions/mod.ts";
import { isBareCommand, sentencesOf } from "../../sessions/retelling.ts";
import type { PartialList } from "./partial_list.ts";

const LENGTHS = { asked: 160, outcome: 300, title: 80 };
/** How many exchanges of a session a day's or a week's view shows. */
const MAX_EXCHANGES = 4;
const TASK_ID = /\b[a-z][a-z\d]{0,15}-\d{1,9}\b/g;

/** A prompt and the replies to it. */
export interface Exchange {
  session: Session;
  /** The index of its first turn, as `session_get` counts. */
  turn: number;
  turns: Turn[];
}

/** A request and the last reply to it, shortened. */
interface ExchangeDigest {
  turn: number;
  asked: string;
  outcome: string;
}

/** A session's last exchange, and those before it. `session_get` gives the whole session. */
export interface SessionDigest extends ExchangeDigest {
  id: string;
  host: string;
  title?: string;
  project?: string;
  ended: string;
  earlier?: ExchangeDigest[];
  /** How many exchanges are left out. */
  omitted?: number;
  /** The ids of the tasks that the session mentions. */
  tasks?: string[];
}

/** One page of sessions, and the `offset` of the next. */
export interface SessionDigests extends PartialList<SessionDigest> {
  next_offset?: number;
}

/** What is needed to shorten an exchange. */
export interface DigestContext {
  taskIds: Set<string>;
  redact: Redact;
}

/** An exchange's last turn. A reply that arrives later makes it another. */
export function lastTurn({ turns }: Exchange): Turn {
  return turns.at(-1)!;
}

function exchangesOf(session: Session): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const [index, turn] of session.turns.entries()) {
    if (turn.undone) continue;
    if (turn.role === "user" || exchanges.length === 0) exchanges.push({ session, turn: index, turns: [] });
    exchanges.at(-1)!.turns.push(turn);
  }
  return exchanges.filter(({ turns }) => {
    const replies = turns.filter(({ role }) => role === "assistant");
    return replies.length > 0 ? !replies.every(isEcho) : !isBareCommand(turns[0]!.text);
  });
}

/**
 * The exchanges that ended at or after `since`, in epoch milliseconds, by session, oldest first. Those that only repeat
 * what Kevin already stores, such as a briefing, are left out, and so are the copies in a fork.
 */
export async function exchangesSince(home: Home, since: number): Promise<Exchange[]> {
  const ids = new Set<string>();
  return (await sessionsActiveSince(home, since)).flatMap(exchangesOf).filter((exchange) => {
    const { id, time } = lastTurn(exchange);
    return Date.parse(time) >= since && !ids.has(id) && ids.add(id);
  });
}

function tasksIn(text: string, { taskIds }: DigestContext): string[] {
  return [...new Set(text.toLowerCase().match(TASK_ID))].filter((id) => taskIds.has(id));
}

function tasksOf({ turns }: Exchange, context: DigestContext): string[] {
  return turns.flatMap((turn) => tasksIn(newText(turn), context));
}

/** A text's start and its last sentences, where a request or a result is most often stated. */
function bothEnds(prose: string, limit: number): string {
  const whole = oneLine(prose);
  if (whole.length <= limit * 1.5) return whole;
  let end = "";
  for (const sentence of sentencesOf(prose).map(oneLine).reverse()) {
    if (end.length + sentence.length > limit * 0.6) break;
    end = `${sentence} ${end}`.trim();
  }
  return `${clip(whole, end ? limit * 0.8 : limit)} ${end}`.trim();
}

/** Both ends of a turn without its code and logs, and any sentences between them that name a task. */
async function shorten(turn: Turn | undefined, limit: number, context: DigestContext): Promise<string> {
  const text = await context.redact(turn ? newText(turn) : "");
  const prose = applyCuts(text, turn?.role === "user" ? machineTextCuts(text) : replyCuts(text, false)).trim() || text;
  const ends = bothEnds(prose, limit);
  const between = sentencesOf(prose).map(oneLine).filter((it) => tasksIn(it, context).length > 0 && !ends.includes(it));
  return `${ends} ${clip(between.join(" "), limit)}`.trim();
}

async function exchangeDigest({ turn, turns }: Exchange, context: DigestContext): Promise<ExchangeDigest> {
  return {
    turn,
    asked: await shorten(turns.find(({ role }) => role === "user"), LENGTHS.asked, context),
    outcome: await shorten(turns.findLast((it) => it.role === "assistant" && !isEcho(it)), LENGTHS.outcome, context),
  };
}

/** The row for these exchanges of one session. */
export async function sessionDigest(exchanges: Exchange[], context: DigestContext): Promise<SessionDigest> {
  const last = exchanges.at(-1)!;
  const { id, host, title, project } = last.session;
  const digests = await Promise.all(exchanges.map((exchange) => exchangeDigest(exchange, context)));
  const tasks = [...new Set(exchanges.flatMap((exchange) => tasksOf(exchange, context)))].slice(0, 20);
  return {
    id,
    host,
    title: title && clip(await context.redact(title), LENGTHS.title),
    project,
    ended: lastTurn(last).time.slice(0, 16),
    earlier: digests.length > 1 ? digests.slice(0, -1) : undefined,
    ...digests.at(-1)!,
    tasks: tasks.length > 0 ? tasks : undefined,
  };
}

/** The first and the last exchange, then those that name a task, then those that took the most work. */
function mainExchanges(exchanges: Exchange[], context: DigestContext): Exchange[] {
  const weights = exchanges.map((exchange, at) =>
    at === 0 || at === exchanges.length - 1
      ? 1e9
      : 1000 * tasksOf(exchange, context).length + exchange.turns.flatMap(({ work }) => work).length
  );
  return [...exchanges.keys()].sort((a, b) => weights[b]! - weights[a]!).slice(0, MAX_EXCHANGES).sort((a, b) => a - b)
    .map((at) => exchanges[at]!);
}

/** A page of about `maxBytes` of the sessions with exchanges since a moment, newest first. */
export async function sessionDigests(
  home: Home,
  { since, offset, maxBytes }: { since: number; offset: number; maxBytes: number },
  context: DigestContext,
): Promise<SessionDigests> {
  const sessions = [...Map.groupBy(await exchangesSince(home, since), ({ session }) => session).values()].reverse();
  const shown: SessionDigest[] = [];
  for (const exchanges of sessions.slice(offset)) {
    const main = mainExchanges(exchanges, context);
    const row = { ...await sessionDigest(main, context), omitted: exchanges.length - main.length || undefined };
    if ((maxBytes -= jsonBytes(row) + 1) < 0 && shown.length > 0) break;
    shown.push(row);
  }
  const next = offset + shown.length;
  return { total: sessions.length, shown, next_offset: next < sessions.length ? next : undefined };
}
