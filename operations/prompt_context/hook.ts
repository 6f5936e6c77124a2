/** The prompt-context hook adds to a prompt what memory plainly has to say about it, which is usually nothing. @module */
import { fingerprint } from "../../home/fingerprint.ts";
import { now } from "../../home/identity.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import type { PromptRequest } from "../../hosts/hooks.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { type Policy, toolDecision } from "../../policy/policy.ts";
import { indexFile } from "../../recall/entry.ts";
import { parseQuery, type RecallQuery } from "../../recall/query.ts";
import { openSnapshot, withFiles } from "../../recall/snapshot.ts";
import { searchSnapshot } from "../../recall/snapshot_search.ts";
import { isStoreHidden } from "../../recall/store.ts";
import { writtenSince } from "../../recall/unscanned_sources.ts";
import { isInNestedHome } from "../../sessions/capture/launch_folder.ts";
import { contextOf } from "./context.ts";
import { readGiven, recordGiven } from "./given.ts";
import { questionIn } from "./question.ts";
import { type MemoryRecord, type PromptSearch, recordsFor } from "./records.ts";
import { relevanceTo } from "./relevance.ts";

/** The variable in the settings' `env` that turns the hook off. */
const SETTING = "KEVIN_PROMPT_CONTEXT";
const PAST = /\b(?:did|was|were|had|been)\b/i;

/** Whether the hook is on. It is also off where the agent is denied `recall`. */
export function isPromptContextOn(policy: Policy): boolean {
  return !/^(?:off|false|no|0)$/i.test(policy.env[SETTING]?.trim() ?? "") && toolDecision(policy, "recall") !== "deny";
}

async function queryFor(question: string, today: Temporal.PlainDate): Promise<RecallQuery | undefined> {
  const query = await parseQuery(question, today);
  if (![...query.terms.values()].some(({ isSubject }) => isSubject)) return undefined;
  // A request such as "draft the launch post" needs the facts as they are now, just as a question about them does.
  const isTimeless = !query.tense && query.periods.length === 0 && !PAST.test(question);
  return isTimeless ? { ...query, tense: "present" } : query;
}

async function recordsAbout(
  home: HomeWithPolicy,
  question: string,
  session: string,
  project?: string,
): Promise<{ search: PromptSearch; records: MemoryRecord[] } | undefined> {
  const time = now(home);
  const query = await queryFor(question, time.toPlainDate());
  if (!query) return undefined;
  using snapshot = openSnapshot(home);
  const context = { home, redact: await loadRedactor(home, "show"), timeZone: time.timeZoneId };
  const unindexed = writtenSince(home, snapshot.scannedAt, (path) => !path.endsWith(`-${session}.md`));
  const files = await Promise.all(unindexed.map((path) => indexFile(context, fingerprint(path), path)));
  const memory = withFiles(snapshot, files);
  const searchFor = (words: string, parsed: RecallQuery): PromptSearch => {
    const found = searchSnapshot(memory, parsed, project);
    const again: PromptSearch["again"] = async (others) => {
      const next = await queryFor(others, time.toPlainDate());
      return next && searchFor(others, { ...next, tense: undefined });
    };
    return { context, found, relevance: relevanceTo(words, found), session, project, again };
  };
  const search = searchFor(question, query);
  return { search, records: await recordsFor(search) };
}

/** The text to add to a prompt, if any. `project` is that of a linked folder. */
export async function onPrompt(
  home: HomeWithPolicy,
  { prompt, session, folder }: PromptRequest,
  project?: string,
): Promise<string | undefined> {
  const question = questionIn(prompt);
  if (
    !question || !isPromptContextOn(home.policy) || isStoreHidden(home) || (folder && isInNestedHome(folder, home.root))
  ) return undefined;
  const { search, records = [] } = await recordsAbout(home, question, session, project) ?? {};
  const added = records.length > 0 ? await contextOf(search!, records, readGiven(home, session)) : undefined;
  // This comes before the reply, so that what cannot be recorded is not given at every prompt.
  if (added) recordGiven(home, session, added.quoted);
  return added?.text;
}
