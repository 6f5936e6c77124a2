/**
 * Every task's frontmatter, without reading every file. The files are the truth: an entry is used only while its
 * file's version is the same. A server keeps the entries in memory, and a command gets them from a cache.
 * @module
 */
import { readJson, writeCache } from "../home/derived_files.ts";
import { KevinError } from "../home/error.ts";
import { readText } from "../home/files.ts";
import { isObject } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import { loadRedactor, type Redact } from "../home/redaction/mod.ts";
import { wordsOf } from "./body.ts";
import { type Listed, projectOf, reread, settled, taskFiles } from "./folders.ts";
import { type Claim, idInName } from "./ids.ts";
import { parseTask } from "./parse.ts";
import type { Task, Unreadable } from "./task.ts";
import { ascending } from "./urgency.ts";
import { clip } from "../home/text.ts";
import { changedPaths } from "../home/watch.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import { derivation } from "./derivation.ts";
import { redactedTask } from "./task_view.ts";

const CACHE = `${LAYOUT.cache}/tasks/index.json`;
/** The cache is written again once reading the files that it lacks costs about as much as writing it. */
const SAVE_AFTER = 12;

/** A task file. One that the policy denies has neither a task nor a problem. */
interface Entry {
  path: string;
  version: number;
  task?: Task;
  problem?: Unreadable;
}

/** A home's tasks, redacted and in no order. */
export interface TaskIndex {
  tasks: Task[];
  unreadable: Unreadable[];
  /** Every id in use, also by a file that cannot be read. */
  claims(): Claim[];
  /** A task's words in lower case, for searching. */
  searchable(task: Task): string;
}

let kept: { key: string; entries: Map<string, Entry>; unsaved: number } | undefined;
const texts = new WeakMap<Task, string>();

function isEntry(entry: Partial<Entry> | null): boolean {
  const task = entry?.task;
  return typeof entry?.path === "string" && (!task ||
    typeof task.id === "string" && typeof task.title === "string" && typeof task.status === "string" &&
      typeof task.priority === "string" && typeof task.project === "string" && task.path === entry.path &&
      Array.isArray(task.labels) && Array.isArray(task.depends_on) && Array.isArray(task.blocked_by));
}

function cachedEntries(home: GovernedHome): Map<string, Entry> {
  const cache = readJson(home, CACHE);
  const isUsable = isObject(cache) && cache.key === derivation(home) && Array.isArray(cache.entries);
  const entries = isUsable ? (cache.entries as unknown as Entry[]).filter(isEntry) : [];
  return new Map(entries.map((entry) => [entry.path, entry]));
}

async function readEntry(home: GovernedHome, path: string, seen: number, redact: Redact): Promise<Entry | undefined> {
  const version = settled(seen);
  if (home.denial(`${home.root}/${path}`, "read")) return { path, version };
  try {
    const text = readText(home, path);
    return text === undefined
      ? undefined
      : { path, version, task: await redactedTask(parseTask(text, path).task, redact) };
  } catch (error) {
    if (!(error instanceof KevinError || error instanceof Deno.errors.PermissionDenied)) throw error;
    const { line = 1, reason = error.message.replace(`Cannot read ${path}: `, "") } = error as Partial<Unreadable>;
    return { path, version, problem: { path, line, reason: clip(await redact(reason), 200) } };
  }
}

/**
 * The tasks as they are now. A writer that has just loaded them gives the files that it has `written` since, and no
 * other file is checked for an edit.
 */
export async function loadTasks(home: GovernedHome, written?: string[]): Promise<TaskIndex> {
  const key = `${home.root}\n${derivation(home)}`;
  const changed = written ? new Set(written) : await changedPaths(home, "tasks");
  const files = taskFiles(home, kept?.key === key ? changed : undefined);
  const state = kept = kept?.key === key ? kept : { key, entries: cachedEntries(home), unsaved: 0 };
  const all: Entry[] = [];
  const stale: Listed[] = [];
  files.forEach((file) => {
    const entry = state.entries.get(file.path);
    if (entry?.version === file.version) all.push(entry);
    else stale.push(file);
  });
  let redact: Redact | undefined;
  for (const { path, version } of stale) {
    const entry = await readEntry(home, path, version, redact ??= await loadRedactor(home, "show"));
    if (entry) all.push(entry), state.entries.set(path, entry);
  }
  state.unsaved += stale.length;
  if (state.entries.size > all.length) {
    state.entries = new Map(all.map((entry) => [entry.path, entry]));
    // The words of a deleted task leave the cache at the next full look.
    state.unsaved += SAVE_AFTER;
  }
  if (state.unsaved >= SAVE_AFTER * (changed ? 8 : 1)) {
    writeCache(home, CACHE, { key: derivation(home), entries: all });
    state.unsaved = 0;
  }
  let byPath: Map<string, Listed> | undefined;
  return {
    tasks: all.map(({ task }) => task).filter((task) => task !== undefined),
    unreadable: all.filter(({ problem }) => problem).map(({ problem }) => problem!).sort((a, b) =>
      ascending(a.path, b.path)
    ),
    claims: () =>
      all.map(({ task, path }) => ({
        id: task?.id ?? idInName(path) ?? "",
        project: task?.moved_from ?? task?.project ?? projectOf(path),
      })),
    searchable(task): string {
      if (!texts.has(task)) {
        byPath ??= new Map(files.map((file) => [file.path, file]));
        const words = [
          task.id,
          task.title,
          task.assignee,
          task.labels,
          task.blocked_by,
          wordsOf(reread(home, byPath.get(task.path)!)),
        ];
        texts.set(task, words.join("\n").normalize().toLowerCase());
      }
      return texts.get(task)!;
    },
  };
}
