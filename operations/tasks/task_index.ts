/**
 * Every task's frontmatter, without reading every file. The files are the truth: an entry is used only while its
 * file's size and change time are the same. A server keeps the entries in memory, and a command gets them from a cache.
 * @module
 */
import { KevinError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import { isObject } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { eachTaskFile, projectOf } from "../../home/tasks/folders.ts";
import { idInName } from "../../home/tasks/ids.ts";
import type { Task, Unreadable } from "../../home/tasks/task.ts";
import { ascending } from "../../home/tasks/urgency.ts";
import { clip } from "../../home/text.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { derivation, readOwnJson, saveDerived } from "./derived.ts";
import { redactedTask } from "./shown.ts";

const CACHE = `${LAYOUT.cache}/tasks/index.json`;
/** Change times are coarse, so a file read this soon after a change could change again and keep its version. */
const SETTLING_MS = 20;
/** The cache is written again once reading the files that it lacks costs about as much as writing it. */
const SAVE_AFTER = 25;

/** A task file. One that the policy denies has neither a task nor a problem. */
interface Entry {
  path: string;
  version: string;
  task?: Task;
  problem?: Unreadable;
}

/** A home's tasks, redacted and in no order. */
export interface TaskIndex {
  tasks: Task[];
  unreadable: Unreadable[];
  /** Every id in use, also by a file that cannot be read. */
  claims(): { id: string; project: string }[];
  /** A task's whole file in lower case, for searching. */
  searchable(task: Task): string;
}

let kept: { key: string; entries: Map<string, Entry>; unsaved: number } | undefined;
const texts = new WeakMap<Task, string>();

function isEntry(entry: Partial<Entry> | null): boolean {
  const task = entry?.task;
  return typeof entry?.path === "string" && (!task ||
    [task.id, task.title, task.status, task.priority, task.project, task.path].every((text) =>
        typeof text === "string"
      ) &&
      [task.labels, task.depends_on, task.blocked_by].every(Array.isArray));
}

function cachedEntries(home: GovernedHome): Map<string, Entry> {
  const cache = readOwnJson(home, CACHE);
  const isUsable = isObject(cache) && cache.key === derivation(home) && Array.isArray(cache.entries);
  const entries = isUsable ? (cache.entries as unknown as Entry[]).filter(isEntry) : [];
  return new Map(entries.map((entry) => [entry.path, entry]));
}

async function readEntry(home: GovernedHome, path: string, seen: string, redact: Redact): Promise<Entry | undefined> {
  const { parseTask } = await import("../../home/tasks/parse.ts");
  const age = Date.now() - Number(seen.split(".")[1]);
  const version = age >= 0 && age < SETTLING_MS ? "unsettled" : seen;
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
 * The tasks as they are now. With `trustKnown`, a process that has looked before sees files come and go, but checks
 * none for an edit other than those listed: enough to number a new task, or find the file of one, at a third of the cost.
 */
export async function loadTasks(home: GovernedHome, trustKnown?: { except: string[] }): Promise<TaskIndex> {
  const key = `${home.root}\n${derivation(home)}`;
  const before = kept?.key === key ? kept : undefined;
  const known = before?.entries ?? cachedEntries(home);
  const entries = new Map<string, Entry>();
  const changed: [path: string, version: string][] = [];
  eachTaskFile(home, (path, version) => {
    const entry = known.get(path);
    const isTrusted = entry && before && trustKnown && !trustKnown.except.includes(path);
    const current = isTrusted ? entry.version : version();
    if (entry?.version === current) entries.set(entry.path, entry);
    else changed.push([path, current]);
  });
  const hasLost = known.size > entries.size + changed.filter(([path]) => known.has(path)).length;
  const redact = changed.length > 0 && await loadRedactor(home, "show");
  for (const [path, version] of changed) {
    const entry = await readEntry(home, path, version, redact as Redact);
    if (entry) entries.set(path, entry);
  }
  const all = [...entries.values()];
  let unsaved = (before?.unsaved ?? 0) + changed.length;
  if (!trustKnown && (unsaved >= SAVE_AFTER || hasLost) || unsaved >= SAVE_AFTER * 4) {
    saveDerived(home, CACHE, JSON.stringify({ key: derivation(home), entries: all }));
    unsaved = 0;
  }
  kept = { key, entries, unsaved };
  return {
    tasks: all.map(({ task }) => task).filter((task) => task !== undefined),
    unreadable: all.filter(({ problem }) => problem).map(({ problem }) => problem!).sort((a, b) =>
      ascending(a.path, b.path)
    ),
    claims: () =>
      all.map(({ task, path }) => task ?? { id: idInName(path) ?? "", project: projectOf(path) }).filter(({ id }) =>
        id
      ),
    searchable: (task) =>
      texts.get(task) ?? texts.set(task, (readText(home, task.path) ?? "").normalize().toLowerCase()).get(task)!,
  };
}
