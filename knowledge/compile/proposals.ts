/**
 * Keeps the tasks that compiling has proposed until the user has answered, so that none is lost with a session's
 * context. They stay on this machine, one file each.
 * @module
 */
import { readJson } from "../../home/derived_files.ts";
import { KevinError } from "../../home/error.ts";
import { fileInfo, listFiles, removeFile } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, compareText, oneLine, untruncatedSlug } from "../../home/text.ts";
import { DAY_MS } from "../../home/time.ts";
import { dateProblem, writtenDay } from "../../home/written_date.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { loadTasks } from "../../tasks/index/task_index.ts";
import { isFinished } from "../../tasks/task.ts";
import { type PartialList, partialList } from "../../tasks/views/partial_list.ts";
import { PROPOSALS } from "../cache.ts";
import type { FileChange } from "../transaction.ts";
import type { WriteContext } from "./page_plan.ts";

/** A proposal that nobody has answered is dropped after this long. */
const KEPT_MS = 30 * DAY_MS;

/** A task, as `compile_write` takes it. */
export interface ProposedTask {
  title: string;
  due?: string;
}

/** A task that waits for the user's answer. */
export interface Proposal extends ProposedTask {
  id: string;
}

/** A checked proposal. */
export interface ProposalPlan {
  proposal: Proposal;
  changes: FileChange[];
}

interface StoredProposal extends Proposal {
  at: number;
  /** The day of the item's oldest source, and its sources' keys, by which forgetting one finds the proposal. */
  day: string;
  from: string[];
}

const pathOf = (id: string): string => `${PROPOSALS}/${id}.json`;

/** Plans one proposal. One that is waiting already is not made twice. A `KevinError` says what is wrong with it. */
export async function planProposal(
  { home, lease, redact }: WriteContext,
  task: ProposedTask,
): Promise<ProposalPlan> {
  if (lease.untrusted) throw new KevinError("outside text cannot propose a task");
  const title = clip(oneLine(await redact(task.title)), 200);
  if (untruncatedSlug(title) === "") throw new KevinError("it needs a `title`");
  const problem = task.due && dateProblem("due", task.due);
  if (problem) throw new KevinError(problem);
  const due = task.due ? writtenDay(task.due) : undefined;
  const proposal = { id: fingerprint(`${untruncatedSlug(title)} ${due}`).slice(0, 6), title, due };
  const [day, from] = [lease.sources.map(({ day }) => day).sort()[0]!, lease.sources.map(({ key }) => key)];
  const after = JSON.stringify({ ...proposal, at: Date.now(), day, from } satisfies StoredProposal);
  return { proposal, changes: fileInfo(home, pathOf(proposal.id)) ? [] : [{ path: pathOf(proposal.id), after }] };
}

function storedProposals(home: Home): StoredProposal[] {
  return listFiles(home, PROPOSALS, ".json").flatMap((path) => {
    const stored = readJson<StoredProposal>(home, path);
    return typeof stored?.title === "string" && stored.at > Date.now() - KEPT_MS ? [stored] : [];
  });
}

/** The proposals that wait for an answer, soonest first, or `undefined` for none. A task of that title is an answer. */
export async function openProposals(home: HomeWithPolicy): Promise<PartialList<Proposal> | undefined> {
  const stored = storedProposals(home);
  if (stored.length === 0) return undefined;
  const tasks = Map.groupBy((await loadTasks(home)).tasks, ({ title }) => untruncatedSlug(title));
  const redact = await loadRedactor(home, "show");
  const open = stored.filter(({ title, day }) =>
    // Last year's task of the same name is no answer.
    !tasks.get(untruncatedSlug(title))?.some((task) => !isFinished(task) || (task.closed ?? task.updated ?? "") >= day)
  ).sort(({ due: a = "9" }, { due: b = "9" }) => compareText(a, b));
  const shown = await Promise.all(open.map(async ({ id, title, due }) => ({ id, title: await redact(title), due })));
  return shown.length > 0 ? partialList(shown, 2000) : undefined;
}

/** Drops the proposals with these ids, and those that are too old. Returns how many of the former there were. */
export function dropProposals(home: Home, ids: string[]): number {
  const { dropped = [], kept = [] } = Object.groupBy(
    storedProposals(home),
    ({ id }) => ids.includes(id) ? "dropped" : "kept",
  );
  const keptPaths = new Set(kept.map(({ id }) => pathOf(id)));
  for (const path of listFiles(home, PROPOSALS, ".json")) if (!keptPaths.has(path)) removeFile(home, path);
  return dropped.length;
}
