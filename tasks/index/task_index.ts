/**
 * An index of every task's frontmatter, so that a call need not read every file. An entry is used only while its
 * file's stamp and the home's rules are unchanged. A server keeps the entries in memory, and a command gets them from
 * a cache on disk.
 * @module
 */
import { mayReadMore } from "../../home/deadline.ts";
import { readJson, writeCache } from "../../home/derived_files.ts";
import { stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { keyFor } from "../../home/fields.ts";
import { readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { isObject } from "../../home/json.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { rulesStamp, ruleStamps } from "../../home/rules_stamp.ts";
import { clip } from "../../home/text.ts";
import { VERSION } from "../../home/version.ts";
import { changedPaths } from "../../home/watch.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { taskBodyText } from "../format/body.ts";
import { hasDerivedId, idInName, type UsedId } from "../format/ids.ts";
import { placeOf } from "./project_folders.ts";
import { currentFolders, type ListedFile, listTaskFiles, readUnchecked, TASK_CACHE } from "./task_files.ts";
import { lineOfKey, parseTask } from "../format/parse.ts";
import { redactTask } from "../redact.ts";
import { parseRepeat, repeatProblem } from "../repeats/rule.ts";
import { isFinished, type Task, type UnreadableFile } from "../task.ts";
import { ascending } from "../views/urgency.ts";

const CACHE = `${TASK_CACHE}/index.json`;
/** A command rewrites the cache once this many files are missing from it. Reading them costs about as much. */
const SAVE_AFTER = 12;

/**
 * What is known of one task file. A file that the policy denies has neither a task nor a problem, and one whose repeat
 * or due time is not understood has both.
 */
interface Entry {
  path: string;
  stamp: number;
  task?: Task;
  problem?: UnreadableFile;
  /** The user's time zone, when the due time was moved to it. The entry holds only for that zone. */
  zone?: string;
  /** What to show in place of a path that holds a secret. Such an entry is never written to the cache on disk. */
  redacted?: Pick<Task, "path" | "project">;
}

/** A home's tasks, in no order. */
export interface TaskIndex {
  /** Their text is redacted, but `path` and `project` are the real ones. Show them through `forDisplay`. */
  tasks: Task[];
  unreadable: UnreadableFile[];
  /** How many files a hook had no time to read. Elsewhere it is 0. */
  unread: number;
  /** Whether the path of any file holds a secret. */
  hasSecretPath: boolean;
  /** The task with its path and project redacted too. */
  forDisplay(task: Task): Task;
  /** Every id that was given out, including the ids of files that cannot be read. */
  usedIds(): UsedId[];
  /** Those of these tasks whose redacted text has every word. The words are in lower case. */
  search(tasks: Task[], words: string[]): Promise<Task[]>;
}

/** The index of one home under one set of rules. */
interface IndexState {
  root: string;
  rules: string;
  /** The rules apart from the secret store, which are all that a command in the agent's sandbox can see. */
  sandboxRules: string;
  entries: Map<string, Entry>;
  /** How many changes the cache on disk lacks. */
  unsaved: number;
}

/** A task's text for searching. Redaction is slow, so it waits until the raw text has matched. */
interface SearchText {
  body: string;
  raw: string;
  redacted?: string;
}

let inMemory: IndexState | undefined;
const searchTexts = new WeakMap<Task, SearchText>();

function isInMemory(home: Home, rules: string): boolean {
  return inMemory?.root === home.root && inMemory.rules === rules;
}

function isEntry(entry: Partial<Entry> | null): boolean {
  const task = entry?.task;
  return typeof entry?.path === "string" && (!task ||
    typeof task.id === "string" && typeof task.title === "string" && typeof task.status === "string" &&
      typeof task.priority === "string" && typeof task.project === "string" && task.path === entry.path &&
      Array.isArray(task.labels) && Array.isArray(task.depends_on) && Array.isArray(task.blocked_by));
}

/**
 * Reads the cache on disk, if it was made under these rules. In the sandbox the secret store cannot be compared, and
 * need not be: whatever store the cache was made with, it is redacted no less than the files would be there.
 */
function readCache(home: Home, rules: string): IndexState {
  const { denies, secrets, forgotten } = ruleStamps(home);
  const sandboxRules = [VERSION, denies, forgotten].join();
  const cache = readJson(home, CACHE);
  const isUsable = isObject(cache) && Array.isArray(cache.entries) &&
    (secrets === "hidden" ? cache.sandboxRules === sandboxRules : cache.rules === rules);
  const entries = isUsable ? (cache.entries as unknown as Entry[]).filter(isEntry) : [];
  // A cache from other rules may hold text that is now secret, so it is replaced at once.
  const unsaved = !isUsable && stat(`${home.root}/${CACHE}`) ? Infinity : 0;
  return { root: home.root, rules, sandboxRules, entries: new Map(entries.map((one) => [one.path, one])), unsaved };
}

async function readEntry(home: Home, { path, stamp }: ListedFile, redact: Redact): Promise<Entry | undefined> {
  if (home.denial(`${home.root}/${path}`, "read")) return { path, stamp };
  const project = placeOf(path)?.project ?? "";
  try {
    const text = readText(home, path);
    if (text === undefined) return undefined;
    const entry: Entry = { path, stamp };
    const file = parseTask(text, path, () => entry.zone = timeZone(home));
    const task = await redactTask(file.task, redact);
    const [name, reason] = task.repeat && !parseRepeat(task.repeat)
      ? ["repeat", repeatProblem(task.repeat)]
      : ["due", file.hasUnreadableTime && "its due time is not understood; write one such as 2027-03-12T15:00+01:00"];
    if (reason && !isFinished(task)) {
      entry.problem = { path: task.path, line: lineOfKey(text, keyFor(file.fields, name)), reason };
    }
    if (task.path === path) return { ...entry, task };
    return { ...entry, task: { ...task, path, project }, redacted: { path: task.path, project: task.project } };
  } catch (error) {
    if (!(error instanceof KevinError || error instanceof Deno.errors.PermissionDenied)) throw error;
    const { line = 1, reason = error.message.replace(`Cannot read ${path}: `, "").replace(/\.$/, "") } =
      error as Partial<UnreadableFile>;
    const problem = { path: await redact(path), line, reason: clip(await redact(reason), 200) };
    return { path, stamp, problem, redacted: problem.path === path ? undefined : { path: problem.path, project } };
  }
}

/** Whether an entry may go to disk. A denied file's entry may not, since its name is made from its title. */
function isCacheable({ task, problem, redacted }: Entry): boolean {
  return !redacted && (task ?? problem) !== undefined;
}

/**
 * Loads the tasks as they are now. A writer that has just loaded them passes the files that it has `written` since,
 * and then no other file is checked for changes.
 */
export async function loadTasks(home: HomeWithPolicy, written?: string[]): Promise<TaskIndex> {
  const changed = written ? new Set(written) : await changedPaths(home, "tasks");
  const rules = rulesStamp(home);
  const known = isInMemory(home, rules) ? changed : undefined;
  const files = listTaskFiles(home, currentFolders(home, known), known);
  return await indexTaskFiles(home, files, rules, changed ? 8 * SAVE_AFTER : SAVE_AFTER);
}

/** Reads the tasks in these few files, with no cache. */
export async function readTasksAt(home: Home, paths: string[]): Promise<TaskIndex> {
  const [files, redact] = [paths.map((path) => ({ path, stamp: NaN })), await loadRedactor(home, "show")];
  const entries = await Promise.all(files.map((file) => readEntry(home, file, redact)));
  return indexOf(home, files, entries.filter((entry) => entry !== undefined), 0);
}

/** Loads the tasks in files that have just been listed. `rules` is the home's `rulesStamp`. */
async function indexTaskFiles(home: Home, files: ListedFile[], rules: string, saveAfter: number): Promise<TaskIndex> {
  const state = inMemory = isInMemory(home, rules) ? inMemory! : readCache(home, rules);
  const all: Entry[] = [];
  const stale: ListedFile[] = [];
  let zone: string | undefined;
  files.forEach((file) => {
    const entry = state.entries.get(file.path);
    if (entry?.stamp === file.stamp && (!entry.zone || entry.zone === (zone ??= timeZone(home)))) all.push(entry);
    else stale.push(file);
  });
  let redact: Redact | undefined;
  let read = 0;
  // A hook that runs out of time has then read the tasks that are open.
  const { open = [], archived = [] } = Object.groupBy(
    stale,
    ({ path }) => placeOf(path)?.isArchived ? "archived" : "open",
  );
  for (const file of [...open, ...archived]) {
    if (!await mayReadMore(read)) break;
    read++;
    const entry = await readEntry(home, file, redact ??= await loadRedactor(home, "show"));
    if (!entry) continue;
    all.push(entry);
    state.entries.set(file.path, entry);
    if (isCacheable(entry)) state.unsaved++;
  }
  if (state.entries.size > all.length) {
    state.entries = new Map(all.map((entry) => [entry.path, entry]));
    // This makes the next full scan rewrite the cache, so that a deleted task's text does not stay in it.
    state.unsaved += SAVE_AFTER;
  }
  if (state.unsaved >= saveAfter) {
    writeCache(home, CACHE, { rules, sandboxRules: state.sandboxRules, entries: all.filter(isCacheable) });
    state.unsaved = 0;
  }
  return indexOf(home, files, all, stale.length - read);
}

function indexOf(home: Home, files: ListedFile[], all: Entry[], unread: number): TaskIndex {
  const redactedPaths = new Map(all.filter(({ redacted }) => redacted).map(({ path, redacted }) => [path, redacted]));
  return {
    tasks: all.map(({ task }) => task).filter((task) => task !== undefined),
    unreadable: all.filter(({ problem }) => problem).map(({ problem }) => problem!).sort((a, b) =>
      ascending(a.path, b.path)
    ),
    unread,
    hasSecretPath: redactedPaths.size > 0,
    forDisplay: (task) => redactedPaths.has(task.path) ? { ...task, ...redactedPaths.get(task.path) } : task,
    usedIds: () =>
      all.filter(({ task }) => !task || !hasDerivedId(task)).map(({ task, path }) => ({
        id: task?.id ?? idInName(path) ?? "",
        project: task?.moved_from ?? task?.project ?? placeOf(path)?.project ?? "",
      })),
    search: (tasks, words) => searchTasks(home, files, tasks, words),
  };
}

async function searchTasks(home: Home, files: ListedFile[], tasks: Task[], words: string[]): Promise<Task[]> {
  const searchable = ({ id, title, assignee, labels, blocked_by }: Task, body: string): string =>
    [id, title, assignee, labels, blocked_by, body].join("\n").normalize().toLowerCase();
  const hasWords = (text: string): boolean => words.every((word) => text.includes(word));
  let byPath: Map<string, ListedFile> | undefined;
  let redact: Redact | undefined;
  const found: Task[] = [];
  for (const task of tasks) {
    let text = searchTexts.get(task);
    if (!text) {
      byPath ??= new Map(files.map((file) => [file.path, file]));
      const body = taskBodyText(readUnchecked(home, byPath.get(task.path)!));
      searchTexts.set(task, text = { body, raw: searchable(task, body) });
    }
    if (!hasWords(text.raw)) continue;
    // A match in the raw text alone would let a query confirm a guess at a secret.
    text.redacted ??= searchable(task, await (redact ??= await loadRedactor(home, "show"))(text.body));
    if (hasWords(text.redacted)) found.push(task);
  }
  return found;
}
