/** Finds unreadable task files and ids that collided in a merge, and renumbers those tasks. @module */
import { basename, dirname } from "path";
import { readIfText } from "../../home/derived_files.ts";
import { fileInfo, move, readText, writeText } from "../../home/files.ts";
import { parseMarkdown, withFields } from "../../home/frontmatter.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { withNote } from "../format/body.ts";
import { dayOf, timeOfDay } from "../dates/days.ts";
import { findLatecomers } from "./collision_history.ts";
import { RENUMBERED_FROM } from "./identity.ts";
import { type NewId, withMentionsRedirected } from "./mentions.ts";
import { withTaskLock, type WriteContext } from "./lock.ts";
import { renamedMark } from "../repeats/occurrence.ts";
import { idInName, nextIdIn } from "../format/ids.ts";
import type { Task, UnreadableFile } from "../task.ts";
import { loadTasks } from "../index/task_index.ts";
import { collisionsIn } from "../views/scan.ts";

/** The result of `renumberCollisions`. */
export interface Renumbering {
  renumbered: { from: string; to: string; path: string }[];
  /** References that could mean either task. They still lead to the one that kept the id. */
  unsure: { path: string; id: string }[];
}

/** The ids that more than one task has. */
export async function findCollisions(home: HomeWithPolicy): Promise<{ id: string; paths: string[] }[]> {
  const collisions = collisionsIn((await loadTasks(home)).tasks);
  return collisions.map((same) => ({ id: same[0]!.id, paths: same.map(({ path }) => path) }));
}

/** The task files that cannot be read. */
export async function findUnreadable(home: HomeWithPolicy): Promise<UnreadableFile[]> {
  return (await loadTasks(home)).unreadable;
}

function renumberedPath({ id, path }: Task, to: string): string {
  return idInName(path) === id ? `${dirname(path)}/${to}${basename(path).slice(id.length)}` : path;
}

function renumber({ home, now, written }: WriteContext, task: Task, to: string): string {
  const text = readText(home, task.path)!;
  const note = `${RENUMBERED_FROM} ${task.id}, which a task from another clone also had.`;
  const path = fileInfo(home, renumberedPath(task, to)) ? task.path : renumberedPath(task, to);
  const mark = task.occurrence && renamedMark(String(parseMarkdown(text, task.path).fields.occurrence), path);
  const numbered = withFields(text, { id: to, ...mark && { occurrence: mark } }, task.path);
  writeText(home, task.path, withNote(numbered, `${dayOf(now)} ${timeOfDay(now)}`, note));
  if (path !== task.path) move(home, task.path, path);
  written.push(task.path, path);
  return path;
}

/** The other files in which a task may be mentioned, and who is told when one is rewritten. */
interface Mentions {
  paths: string[];
  onRewrite(path: string, before: string, after: string): void;
}

/**
 * Gives a new id to each task whose id another had first, and points each mention at the task that it meant. Where git
 * does not show which was first, the oldest keeps the id.
 */
export function renumberCollisions(home: HomeWithPolicy, mentions?: Mentions): Promise<Renumbering> {
  return withTaskLock(home, async (context) => {
    const { index, written } = context;
    const usedIds = index.usedIds();
    const newIds: NewId[] = [];
    for (const same of collisionsIn(index.tasks)) {
      const latecomers = await findLatecomers(home.root, same);
      const rest = same.filter((task) => !latecomers.some((late) => late.task === task)).slice(1);
      for (const task of [...latecomers.map(({ task }) => task), ...rest]) {
        const history = latecomers.find((late) => late.task === task);
        const to = nextIdIn(task.project, usedIds);
        usedIds.push({ id: to, project: task.project });
        newIds.push({ task, to, history, others: same.filter((other) => other !== task) });
      }
    }
    if (newIds.length === 0) return { renumbered: [], unsure: [] };
    const unsure = new Map<string, { path: string; id: string }>();
    for (const path of new Set([...index.tasks.map(({ path }) => path), ...mentions?.paths ?? []])) {
      const before = readIfText(home, path) ?? "";
      let after = before;
      for (const newId of newIds.filter(({ task }) => before.toLowerCase().includes(task.id))) {
        const { text, isUnsure } = await withMentionsRedirected(after, path, newId);
        if (isUnsure) unsure.set(path + newId.task.id, { path, id: newId.task.id });
        else unsure.delete(path + newId.task.id);
        after = text;
      }
      if (after === before || home.denial(`${home.root}/${path}`, "write")) continue;
      writeText(home, path, after);
      written.push(path);
      mentions?.onRewrite(path, before, after);
    }
    const paths = new Map(newIds.map(({ task, to }) => [task.path, renumber(context, task, to)]));
    return {
      renumbered: newIds.map(({ task, to }) => ({ from: task.id, to, path: paths.get(task.path)! })),
      unsure: [...unsure.values()].map(({ path, id }) => ({ path: paths.get(path) ?? path, id })),
    };
  });
}
