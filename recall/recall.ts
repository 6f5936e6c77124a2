import { largestFit } from "../home/byte_budget.ts";
import { UsageError } from "../home/error.ts";
import type { Home } from "../home/home.ts";
import { now } from "../home/identity.ts";
import type { Call } from "../policy/action.ts";
import type { RecallInput } from "./actions.ts";
import { ALL_TIME, datesIn, type Period, type RecallResult, searchMemory, type SecondRanker } from "./mod.ts";
import { inEnglish } from "./query.ts";

/** Codex times a tool out after a minute, so after this long the agent gets the results from a partial index. */
const AGENT_TIMEOUT_MS = 40_000;
const MAX_REPLY_BYTES = 36_000;

async function periodOf(home: Home, field: string, text: string | undefined): Promise<Period | undefined> {
  if (text === undefined) return undefined;
  const today = now(home).toPlainDate();
  const { periods: [period, other] } = await datesIn((await inEnglish(text, today)).english, today);
  if (period && other && text.includes("/")) {
    throw new UsageError(`${field}: "${text}" could be ${period.first} or ${other.first}. Write it as one of those.`);
  }
  if (period) return period;
  throw new UsageError(`${field}: "${text}" is not a date. Write it as 2026-05-04, 2026-05, 2026 or "last week".`);
}

async function requestedPeriod(home: Home, { since, until }: RecallInput): Promise<Period | undefined> {
  if (since === undefined && until === undefined) return undefined;
  const first = (await periodOf(home, "since", since))?.first ?? ALL_TIME.first;
  const last = (await periodOf(home, "until", until))?.last ?? ALL_TIME.last;
  if (first > last) throw new UsageError(`since (${first}) is after until (${last}). Swap them.`);
  return { first, last };
}

/** Runs `recall` for the command and for the tool. */
export async function recall(input: RecallInput, call: Call, ranker?: SecondRanker): Promise<RecallResult> {
  const { home, caller, terminal } = call;
  const { query, kind, host, project, limit } = input;
  const found = await searchMemory(home, {
    query,
    kinds: kind && [kind],
    host,
    project,
    favouredProject: call.project,
    within: await requestedPeriod(home, input),
    limit,
    ranker,
    timeoutMs: caller === "agent" ? AGENT_TIMEOUT_MS : undefined,
    progress: (done, total) => terminal.progress("Indexing", done, total),
  });
  if (caller !== "agent") return found;
  const best = (count: number): RecallResult => ({ ...found, hits: found.hits.slice(0, count) });
  const count = largestFit(found.hits.length, MAX_REPLY_BYTES, best);
  if (count === found.hits.length) return found;
  return { ...best(count), warnings: [...found.warnings ?? [], `Only the best ${count} hits fit in one reply.`] };
}
