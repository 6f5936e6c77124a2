/** Lists the tasks and projects, sorted and grouped once so that a view need not go through them all. @module */
import { addDays } from "../../tasks/dates/days.ts";
import { isId } from "../../tasks/format/ids.ts";
import { placeOf } from "../../tasks/index/project_folders.ts";
import { loadTasks } from "../../tasks/index/task_index.ts";
import { listProjects, type Project } from "../../tasks/projects/projects.ts";
import { describeUnreadable, finishedDay, isFinished, type Task } from "../../tasks/task.ts";
import { collisionsIn, scanTasks } from "../../tasks/views/scan.ts";
import { ascending, byDue, byUrgency, SOON_DAYS } from "../../tasks/views/urgency.ts";
import { addressOf, fileAddress, type TaskItem } from "./item.ts";
import type { Problem } from "./health.ts";
import type { Reader } from "./reader.ts";

/** A project with its tasks. Its name is redacted, and its `path` is not. */
export interface ProjectItem extends Project {
  address: string;
  tasks: TaskItem[];
}

/** The groups that the first view shows. `Marked finished` is for a status set by hand, with no day of closing. */
type DayGroup =
  | "Overdue"
  | "Due today"
  | "In focus"
  | "Finished today"
  | "Marked finished"
  | "Soon"
  | "Later"
  | "No date";

/** A home's tasks on one day. */
export interface TaskList {
  /** Most urgent first. */
  open: TaskItem[];
  /** Last closed first. */
  finished: TaskItem[];
  groups: Record<DayGroup, TaskItem[]>;
  closedThisWeek: number;
  /** The most pressing first, and the archived ones last. */
  projects: ProjectItem[];
  byId: Map<string, TaskItem>;
  byParent: Map<string | undefined, TaskItem[]>;
  problems: Problem[];
}

function dayGroups(open: TaskItem[], finished: TaskItem[], today: string): TaskList["groups"] {
  const soon = addDays(today, SOON_DAYS);
  const groupOf = ({ task, isUnblocked }: TaskItem): string => {
    const { due, priority, status, closed, path } = task;
    if (isFinished(task)) {
      if (finishedDay(task) >= today) return "Finished today";
      return closed || placeOf(path)?.isArchived ? "" : "Marked finished";
    }
    if (due && due <= today) return due < today ? "Overdue" : "Due today";
    if (priority === "P0" || status === "active" || isUnblocked) return "In focus";
    return !due ? "No date" : due <= soon ? "Soon" : "Later";
  };
  const found = Map.groupBy([...open, ...finished], groupOf);
  const group = (name: DayGroup): TaskItem[] => found.get(name) ?? [];
  const dated = (name: DayGroup): TaskItem[] => group(name).sort((a, b) => byDue(a.task, b.task));
  return {
    "Overdue": group("Overdue"),
    "Due today": group("Due today"),
    "In focus": group("In focus"),
    "Finished today": group("Finished today"),
    "Marked finished": group("Marked finished"),
    "Soon": dated("Soon"),
    "Later": dated("Later"),
    "No date": group("No date"),
  };
}

/** Lists the tasks as they are on a day. */
export async function listTasks({ home, redact }: Reader, today: string): Promise<TaskList> {
  const { tasks, unreadable, forDisplay } = await loadTasks(home);
  const { unblocked, cycles } = scanTasks(tasks, today);
  const collisions = collisionsIn(tasks);
  const [unblockedPaths, sharedIds] = [
    new Set(unblocked.map(({ path }) => path)),
    new Set(collisions.map(([one]) => one!.id)),
  ];
  const itemOf = (stored: Task): TaskItem => {
    const [task, { id, path }] = [forDisplay(stored), stored];
    // A task's file moves when it is closed, so its address is its id.
    const address = isId(id) && !sharedIds.has(id) ? `task/${id}` : fileAddress(path, task.path);
    const isOverdue = !isFinished(task) && (task.due ?? today) < today;
    return { kind: "task", path, address, task, isUnblocked: unblockedPaths.has(path), isOverdue };
  };
  const { Finished, ...unfinished } = byUrgency(tasks, today);
  const open = Object.values(unfinished).flat().map(itemOf);
  const finished = Finished.sort((a, b) => ascending(finishedDay(b), finishedDay(a))).map(itemOf);
  const all = [...open, ...finished];
  const byProject = Map.groupBy(all, ({ task }) => task.project);
  const projects = await Promise.all(
    listProjects(home, tasks).map(async (project) => {
      const name = await redact(project.name);
      return { ...project, name, address: addressOf("project", name), tasks: byProject.get(name) ?? [] };
    }),
  );
  const weekAgo = addDays(today, -7);
  return {
    open,
    finished,
    groups: dayGroups(open, finished, today),
    closedThisWeek: finished.filter(({ task }) => finishedDay(task) > weekAgo).length,
    projects: projects.sort((a, b) =>
      Number(a.archived) - Number(b.archived) || b.overdue - a.overdue || b.open - a.open
    ),
    byId: new Map(all.toReversed().map((item) => [item.task.id, item])),
    byParent: Map.groupBy(all, ({ task }) => task.parent),
    problems: [
      ...collisions.map(([first]): Problem => ({
        name: "task ids",
        status: "fail",
        detail: `Two tasks have the id ${first!.id}.`,
        fix: "Run `kevin doctor --fix`.",
        path: first!.path,
      })),
      ...unreadable.map((file): Problem => ({
        name: "task files",
        status: "warn",
        detail: `Cannot read ${describeUnreadable(file)}`,
        path: file.path,
      })),
      ...cycles.map((ids): Problem => ({
        name: "task cycles",
        status: "warn",
        detail: `These tasks wait for each other: ${ids.slice(0, 20).join(", ")}.`,
      })),
    ],
  };
}
