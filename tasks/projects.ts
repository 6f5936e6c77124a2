/** Lists and archives projects. @module */
import { stat } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { now } from "../home/identity.ts";
import { dayOf } from "./days.ts";
import { projectNames } from "./folders.ts";
import { isArchived, keepProject, projectFolder, readmePath } from "./project_folders.ts";
import { isFinished, type Task } from "./task.ts";
import { clip, counted } from "../home/text.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import { applyEdit, writing } from "./write.ts";

/** A project, with its tasks counted. */
export interface Project {
  name: string;
  archived: boolean;
  open: number;
  overdue: number;
  finished: number;
  /** Its page, if it has one. */
  path?: string;
}

/** Every project by name, the archived ones last. */
export function listProjects(home: GovernedHome, tasks: Task[]): Project[] {
  const today = dayOf(now(home));
  const byProject = Map.groupBy(tasks, ({ project }) => project);
  return projectNames(home).map((name) => {
    const all = byProject.get(name) ?? [];
    const open = all.filter((task) => !isFinished(task));
    return {
      name,
      archived: open.length === 0 && isArchived(home, name),
      open: open.length,
      overdue: open.filter(({ due }) => due && due < today).length,
      finished: all.length - open.length,
      path: stat(`${home.root}/${readmePath(name)}`) && readmePath(name),
    };
  }).sort((a, b) => Number(a.archived) - Number(b.archived));
}

/** Archives a project. Its files stay where they are, and a new or reopened task revives it. */
export function archiveProject(
  home: GovernedHome,
  typed: string,
  cancelsOpen: boolean,
): Promise<{ name: string; cancelled: number }> {
  return writing(home, async (context) => {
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
    keepProject(home, name, "archived");
    return { name, cancelled: open.length };
  });
}
