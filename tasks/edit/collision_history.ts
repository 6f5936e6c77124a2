/** When several tasks share an id, reads from git which came from elsewhere, and what was written with which in mind. @module */
import { join } from "path";
import { readFile } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { changesBetween, filesIn, readCommit, readVersionText, versionAt } from "../../home/git/objects.ts";
import { openRepository, type Repository } from "../../home/git/repository.ts";
import { currentTip } from "../../home/git/state.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Task } from "../task.ts";
import { isTaskPath, taskFileKey } from "./identity.ts";

/** A task that joined a history in which its id was taken. */
export interface Latecomer {
  task: Task;
  /** A file's text just before the task joined. What it says of the id is about another task. */
  textBefore(path: string): Promise<string>;
  /** Whether this was written where only the task had the id, or at least has not been committed since. */
  isOwn(path: string, test: (text: string) => boolean): Promise<boolean>;
}

function textReader(repository: Repository, commit: string): (path: string) => Promise<string> {
  let tasks: Promise<Map<string, { oid: string; mode: number }>> | undefined;
  return async (path) => {
    let version = await versionAt(repository, commit, path);
    if (!version && isTaskPath(path)) {
      const files = await (tasks ??= filesIn(repository, commit, LAYOUT.projects));
      version = [...files].find(([other]) => taskFileKey(other) === taskFileKey(path))?.[1];
    }
    return await readVersionText(repository, version) ?? "";
  };
}

/** Which of `present`, the tasks that a commit has, its parent has too. */
async function presentInParent(
  repository: Repository,
  parent: string,
  commit: string,
  present: Task[],
): Promise<Task[]> {
  const [from, to] = [
    await versionAt(repository, parent, LAYOUT.projects),
    await versionAt(repository, commit, LAYOUT.projects),
  ];
  const changes = await changesBetween(repository, from?.oid, to?.oid);
  return present.filter((task) => {
    const own = changes.filter(({ path }) => taskFileKey(path) === taskFileKey(task.path));
    return own.length === 0 || own.some(({ before }) => before);
  });
}

async function presentIn(repository: Repository, commit: string, tasks: Task[]): Promise<Task[]> {
  const names = new Set((await filesIn(repository, commit, LAYOUT.projects)).keys().map((path) => taskFileKey(path)));
  return tasks.filter(({ path }) => names.has(taskFileKey(path)));
}

async function walk(repository: Repository, tip: string, tasks: Task[]): Promise<Latecomer[]> {
  const latecomers: Latecomer[] = [];
  const textNow = textReader(repository, tip);
  const add = (joined: Task[], before: string, own: string[]): void => {
    const readers = own.map((commit) => textReader(repository, commit));
    const isOwn: Latecomer["isOwn"] = async (path, test) =>
      !test(await textNow(path)) || (await Promise.all(readers.map((read) => read(path)))).some(test);
    latecomers.push(...joined.map((task) => ({ task, textBefore: textReader(repository, before), isOwn })));
  };
  let present = await presentIn(repository, tip, tasks);
  if (present.length > 0) add(tasks.filter((task) => !present.includes(task)), tip, []);
  // After a rebase, this is the only commit left in which a clone's own task stands alone with all its mentions.
  const original = /^\w{40}/.exec(readFile(join(repository.gitdir, "ORIG_HEAD")) ?? "")?.[0];
  for (let commit = tip; present.length > 1;) {
    const sides = [];
    for (const parent of (await readCommit(repository, commit)).parents) {
      sides.push({ parent, has: await presentInParent(repository, parent, commit, present) });
    }
    // A merge's last parent is the one that was pulled. Other clones may know its ids already, so those stay.
    const next = sides.findLast(({ has }) => has.length === present.length) ??
      sides.findLast(({ has }) => has.length > 0);
    if (!next) break;
    const joined = present.filter((task) => !next.has.includes(task));
    if (joined.length > 0) {
      const wasAlone = original &&
        (await presentIn(repository, original, present)).every((task) => joined.includes(task));
      add(joined, next.parent, [...sides.length > 1 ? [sides[0]!.parent] : [commit], ...wasAlone ? [original] : []]);
    }
    [commit, present] = [next.parent, next.has];
  }
  return latecomers;
}

/** Those of the tasks with one id that joined after another, the latest first. It is empty when git cannot tell. */
export async function findLatecomers(root: string, tasks: Task[]): Promise<Latecomer[]> {
  try {
    const repository = await openRepository(root);
    const tip = currentTip(repository.gitdir);
    return tip ? await walk(repository, tip, tasks) : [];
  } catch (error) {
    // The home has no repository, or its history is shallow.
    if (error instanceof KevinError || (error as { code?: string }).code === "NotFoundError") return [];
    throw error;
  }
}
