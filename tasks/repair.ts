/** What `doctor` finds and mends among the tasks: ids that collided in a git merge, and files that cannot be read. @module */
import { basename, dirname } from "path";
import { fileInfo, move, readText, writeText } from "../home/files.ts";
import { withFields } from "../home/frontmatter.ts";
import { withNote } from "./body.ts";
import { clockOf, dayOf } from "./days.ts";
import { idInName, nextId, prefixFor, referredId } from "./ids.ts";
import { keyFor, parseTask, valuesOf } from "./parse.ts";
import { collisionsIn } from "./scan.ts";
import type { Task, Unreadable } from "./task.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import { meantTask } from "./ambiguous_reference.ts";
import { loadTasks } from "./task_index.ts";
import { type Writing, writing } from "./write.ts";

const REFERENCE_FIELDS = ["depends_on", "blocked_by", "parent"] as const;

/** What a renumbering did. */
export interface Renumbering {
  renumbered: { from: string; to: string; path: string }[];
  /** References that could mean either task. They still lead to the one that kept the id. */
  unsure: { path: string; id: string }[];
}

/** The ids that more than one task has. The first of the paths is the task that would keep it. */
export async function findCollisions(home: GovernedHome): Promise<{ id: string; paths: string[] }[]> {
  const collisions = collisionsIn((await loadTasks(home)).tasks);
  return collisions.map((same) => ({ id: same[0]!.id, paths: same.map(({ path }) => path) }));
}

/** The task files that cannot be read. `describeUnreadable` puts one on a line. */
export async function findUnreadable(home: GovernedHome): Promise<Unreadable[]> {
  return (await loadTasks(home)).unreadable;
}

function renamed({ id, path }: Task, to: string): string {
  return idInName(path) === id ? `${dirname(path)}/${to}${basename(path).slice(id.length)}` : path;
}

function redirect({ home, written }: Writing, referrer: Task, meant: Task, to: string): void {
  const text = readText(home, referrer.path)!;
  const { fields } = parseTask(text, referrer.path);
  const swap = (item: string): string =>
    referredId(item) === meant.id ? item.replace(new RegExp(RegExp.escape(meant.id), "gi"), to) : item;
  const changes = REFERENCE_FIELDS.filter((name) => [referrer[name]].flat().includes(meant.id)).map((name) => {
    const value = fields[keyFor(fields, name)];
    const items = valuesOf(value).map((item) =>
      item.split(", ").flatMap((part) => part.split(",")).map(swap).join(", ")
    );
    return [keyFor(fields, name), Array.isArray(value) ? items : items[0]];
  });
  writeText(home, referrer.path, withFields(text, Object.fromEntries(changes), referrer.path));
  written.push(referrer.path);
}

function renumber({ home, now, written }: Writing, task: Task, to: string): string {
  const text = readText(home, task.path)!;
  const note = `Renumbered from ${task.id}, which a task from another clone also had.`;
  const numbered = withFields(text, { [keyFor(parseTask(text, task.path).fields, "id")]: to }, task.path);
  writeText(home, task.path, withNote(numbered, `${dayOf(now)} ${clockOf(now)}`, note));
  const path = fileInfo(home, renamed(task, to)) ? task.path : renamed(task, to);
  if (path !== task.path) move(home, task.path, path);
  written.push(task.path, path);
  return path;
}

/** Gives a new id to all but the oldest of the tasks that share one, and points references at the task that they meant. */
export function renumberCollisions(home: GovernedHome): Promise<Renumbering> {
  return writing(home, (context) => {
    const { index } = context;
    const claims = index.claims();
    const collisions = collisionsIn(index.tasks);
    const newIds = new Map<Task, string>();
    for (const task of collisions.flatMap((same) => same.slice(1))) {
      const id = nextId(prefixFor(task.project, claims), claims.map(({ id }) => id));
      claims.push({ id, project: task.project });
      newIds.set(task, id);
    }
    const references = collisions.flatMap((same) =>
      index.tasks.filter((task) => REFERENCE_FIELDS.some((name) => [task[name]].flat().includes(same[0]!.id)))
        .map((referrer) => ({ referrer, id: same[0]!.id, meant: meantTask(home, referrer, same) }))
    );
    for (const { referrer, meant } of references) {
      if (meant && newIds.has(meant)) redirect(context, referrer, meant, newIds.get(meant)!);
    }
    const paths = new Map([...newIds].map(([task, to]) => [task, renumber(context, task, to)]));
    return {
      renumbered: [...newIds].map(([task, to]) => ({ from: task.id, to, path: paths.get(task)! })),
      unsure: references.filter(({ meant }) => !meant)
        .map(({ referrer, id }) => ({ path: paths.get(referrer) ?? referrer.path, id })),
    };
  });
}
