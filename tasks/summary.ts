/** `projects/TASKS.md`: the tasks that matter most, small enough for every session to load. @module */
import type { Redact } from "../home/redaction/mod.ts";
import { clip, counted, oneLine, withoutImports } from "../home/text.ts";
import { describeUnreadable, isFinished, type Task, type Unreadable } from "./task.ts";
import { byUrgency } from "./urgency.ts";

/** The summary is always smaller than this. */
export const MAX_SUMMARY_BYTES = 6000;
/** Room for the headings of groups that did not fit, and the last line. */
const RESERVE_BYTES = 400;
/** So that a long list of overdue tasks cannot hide what is due today, each group has this many lines for certain. */
const SURE_LINES = 3;
const MAX_PROJECTS = 8;
const MAX_UNREADABLE = 3;
/** A comment would hide the tasks after it, and Obsidian would fetch an image. A zero-width space makes either text. */
const MARKUP_START = /<(?=[a-z!/?])|!(?=\[)|%(?=%)/gi;

const encoder = new TextEncoder();

/** A task on one line. */
export function taskLine(task: Pick<Task, "id" | "title" | "status" | "priority" | "project" | "due">): string {
  const facts = [clip(task.project, 48), task.status !== "open" && task.status, task.due && `due ${task.due}`];
  return `${task.id} ${task.priority} ${clip(task.title, 100)} (${facts.filter(Boolean).join(", ")})`;
}

function opening(open: Task[], unreadable: Unreadable[]): string[] {
  if (open.length + unreadable.length === 0) return ["# Tasks", "", "No open tasks."];
  const projects = [...Map.groupBy(open, ({ project }) => project)]
    .sort(([a, aTasks], [b, bTasks]) => bTasks.length - aTasks.length || (a < b ? -1 : 1))
    .map(([name, tasks]) => `${clip(name, 32)} ${tasks.length}`);
  const named = [...projects.slice(0, MAX_PROJECTS), ...projects.length > MAX_PROJECTS ? ["and others"] : []];
  return [
    "# Tasks",
    "",
    `${counted(open.length, "open task")}${open.length > 0 ? `: ${named.join(", ")}` : ""}.`,
    ...unreadable.length > 0 ? ["", `## Cannot be read (${unreadable.length})`, ""] : [],
    ...unreadable.slice(0, MAX_UNREADABLE).map((file) => `- ${clip(describeUnreadable(file), 240)}`),
  ];
}

/** The summary's text: most urgent first, and saying what it leaves out. */
export async function summarise(
  tasks: Task[],
  unreadable: Unreadable[],
  today: string,
  redact: Redact,
): Promise<string> {
  const safe = async (line: string): Promise<string> =>
    withoutImports(oneLine(await redact(line))).replace(MARKUP_START, "$&\u200B");
  const open = tasks.filter((task) => !isFinished(task));
  const head = (await Promise.all(opening(open, unreadable).map(safe))).join("\n");
  const groups = Object.entries(byUrgency(open, today)).filter(([, members]) => members.length > 0)
    .map(([name, members]) => ({ name, members, lines: [] as string[] }));
  let room = MAX_SUMMARY_BYTES - RESERVE_BYTES - encoder.encode(head).length;
  for (const most of [SURE_LINES, Infinity]) {
    for (const { members, lines } of groups) {
      while (room > 0 && lines.length < Math.min(most, members.length)) {
        const task = members[lines.length]!;
        const line = `- ${await safe(taskLine({ ...task, title: await redact(task.title) }))}\n`;
        room -= encoder.encode(line).length;
        if (room >= 0) lines.push(line);
      }
    }
  }
  const sections = groups.map(({ name, members, lines }) =>
    `\n## ${name} (${lines.length < members.length ? `${lines.length} of ` : ""}${members.length})\n\n${lines.join("")}`
  );
  const left = open.length - groups.reduce((sum, { lines }) => sum + lines.length, 0);
  return `${head}\n${sections.join("")}${left > 0 ? `\n${left} more not shown: \`task_query\` lists them all.\n` : ""}`;
}
