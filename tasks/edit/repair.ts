/** The task checks of `doctor`. It finds unreadable files, and renumbers ids that collided in a git merge. @module */
import { basename, dirname } from "path";
import { keyFor, valuesOf } from "../../home/fields.ts";
import { fileInfo, move, readText, writeText } from "../../home/files.ts";
import { withFields } from "../../home/frontmatter.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { withNote } from "../format/body.ts";
import { dayOf, timeOfDay } from "../dates/days.ts";
import { referredTask } from "./ambiguous_reference.ts";
import { withTaskLock, type WriteContext } from "./write.ts";
import { idInName, nextId, prefixFor, referredId } from "../format/ids.ts";
import { parseTask } from "../format/parse.ts";
import type { Task, UnreadableFile } from "../task.ts";
import { loadTasks } from "../index/task_index.ts";
import { collisionsIn } from "../views/scan.ts";

const REFERENCE_FIELDS = ["depends_on", "blocked_by", "parent"] as const;

/** The result of `renumberCollisions`. */
export interface Renumbering {
  renumbered: { from: string; to: string; path: string }[];
  /** References that could mean either task. They still lead to the one that kept the id. */
  unsure: { path: string; id: string }[];
}

/** The ids that more than one task has. The first of the paths is the task that would keep it. */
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

function redirectReferences({ home, written }: WriteContext, referrer: Task, meant: Task, to: string): void {
  const text = readText(home, referrer.path)!;
  const { fields } = parseTask(text, referrer.path);
  const swap = (item: string): string =>
    referredId(item) === meant.id ? item.replace(new RegExp(RegExp.escape(meant.id), "gi"), to) : item;
  const changes = REFERENCE_FIELDS.filter((name) => [referrer[name]].flat().includes(meant.id)).map((name) => {
    const value = fields[keyFor(fields, name)];
    const items = valuesOf(value).map((item) =>
      item.split(", ").flatMap((part) => part.split(",")).map(swap).join(", ")
    );
    return [name, Array.isArray(value) ? items : items[0]];
  });
  writeText(home, referrer.path, withFields(text, Object.fromEntries(changes), referrer.path));
  written.push(referrer.path);
}

function renumber({ home, now, written }: WriteContext, task: Task, to: string): string {
  const text = readText(home, task.path)!;
  const note = `Renumbered from ${task.id}, which a task from another clone also had.`;
  const numbered = withFields(text, { id: to }, task.path);
  writeText(home, task.path, withNote(numbered, `${dayOf(now)} ${timeOfDay(now)}`, note));
  const path = fileInfo(home, renumberedPath(task, to)) ? task.path : renumberedPath(task, to);
  if (path !== task.path) move(home, task.path, path);
  written.push(task.path, path);
  return path;
}

/** Gives a new id to all but the oldest of the tasks that share one, and points references at the task that they meant. */
export function renumberCollisions(home: HomeWithPolicy): Promise<Renumbering> {
  return withTaskLock(home, (context) => {
    const { index } = context;
    const usedIds = index.usedIds();
    const collisions = collisionsIn(index.tasks);
    const newIds = new Map<Task, string>();
    for (const task of collisions.flatMap((same) => same.slice(1))) {
      const id = nextId(prefixFor(task.project, usedIds), usedIds.map(({ id }) => id));
      usedIds.push({ id, project: task.project });
      newIds.set(task, id);
    }
    const references = collisions.flatMap((same) =>
      index.tasks.filter((task) => REFERENCE_FIELDS.some((name) => [task[name]].flat().includes(same[0]!.id)))
        .map((referrer) => ({ referrer, id: same[0]!.id, meant: referredTask(home, referrer, same) }))
    );
    for (const { referrer, meant } of references) {
      if (meant && newIds.has(meant)) redirectReferences(context, referrer, meant, newIds.get(meant)!);
    }
    const paths = new Map([...newIds].map(([task, to]) => [task, renumber(context, task, to)]));
    return {
      renumbered: [...newIds].map(([task, to]) => ({ from: task.id, to, path: paths.get(task)! })),
      unsure: references.filter(({ meant }) => !meant)
        .map(({ referrer, id }) => ({ path: paths.get(referrer) ?? referrer.path, id })),
    };
  });
}
