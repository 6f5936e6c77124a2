/** Lists and archives projects. @module */
import { stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { now } from "../../home/identity.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { clip, counted } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { dayOf } from "../dates/days.ts";
import { withTaskLock } from "../edit/lock.ts";
import { applyEdit } from "../edit/write.ts";
import { projectNames } from "../index/project_folders.ts";
import { isFinished, type Task } from "../task.ts";
import { loadTasks } from "../index/task_index.ts";
import { partialList, replyBudget } from "../views/partial_list.ts";
import { isArchived, projectFolder, readmePath, setProjectStatus } from "./folders.ts";

/** A project, with its tasks counted. */
export interface Project {
  name: string;
  archived: boolean;
  open: number;
  overdue: number;
  finished: number;
  /** The project's `README.md`, if it has one. */
  path?: string;
}

/** Lists every project in name order, with the archived ones last. */
export function listProjects(home: HomeWithPolicy, tasks: Task[]): Project[] {
  const today = dayOf(now(home));
  const byProject = Map.groupBy(tasks, ({ project }) => project);
  return projectNames(home).map((name) => {
    const all = byProject.get(name) ?? [];
    const open = all.filter((task) => !isFinished(task));
    const readme = readmePath(home, name);
    return {
      name,
      archived: open.length === 0 && isArchived(home, name),
      open: open.length,
      overdue: open.filter(({ due }) => due && due < today).length,
      finished: all.length - open.length,
      path: stat(`${home.root}/${readme}`) && readme,
    };
  }).sort((a, b) => Number(a.archived) - Number(b.archived));
}

/** A project with its name and path redacted. */
async function redactProject(project: Project, redact: Redact): Promise<Project> {
  return { ...project, name: await redact(project.name), path: project.path && await redact(project.path) };
}

/** One page of the list of projects. */
export async function queryProjects(
  home: HomeWithPolicy,
  offset: number,
  caller: Call["caller"],
): Promise<{ total: number; projects: Project[]; next_offset?: number }> {
  const [all, redact] = [listProjects(home, (await loadTasks(home)).tasks), await loadRedactor(home, "show")];
  const rest = await Promise.all(all.slice(offset).map((project) => redactProject(project, redact)));
  const { shown } = partialList(rest, replyBudget(caller));
  const next = offset + shown.length;
  return { total: all.length, projects: shown, next_offset: next < all.length ? next : undefined };
}

/** Archives a project. Its files stay where they are, and a new or reopened task makes it active again. */
export function archiveProject(
  home: HomeWithPolicy,
  typed: string,
  cancelsOpen: boolean,
): Promise<{ name: string; cancelled: number }> {
  return withTaskLock(home, async (context) => {
    const name = projectFolder(home, typed);
    if (!projectNames(home).includes(name)) {
      throw new KevinError(`No project is named "${clip(typed, 80)}". \`kevin project list\` shows them.`);
    }
    const open = context.index.tasks.filter((task) => task.project === name && !isFinished(task));
    if (open.length > 0 && !cancelsOpen) {
      throw new KevinError(
        `${name} has ${counted(open.length, "open task")} (${
          open.map(({ id }) => id).sort().slice(0, 10).join(", ")
        }). ` +
          "Close or move them first, or cancel them all with --cancel-open (cancel_open for the tool).",
      );
    }
    for (const { path } of open) {
      await applyEdit(context, path, { status: "cancelled", note: "The project was archived." });
    }
    setProjectStatus(home, name, "archived");
    return { name, cancelled: open.length };
  });
}
