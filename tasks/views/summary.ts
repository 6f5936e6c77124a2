/** Writes `projects/TASKS.md`, a summary of the most urgent tasks that is small enough for every session to load. @module */
import { utf8Bytes } from "../../home/byte_budget.ts";
import { readIfText, writeDerived } from "../../home/derived_files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, counted, oneLine, withoutImports } from "../../home/text.ts";
import { describeUnreadable, isFinished, type Task, taskLine, type UnreadableFile } from "../task.ts";
import type { TaskIndex } from "../index/task_index.ts";
import { byUrgency } from "./urgency.ts";

/** The summary is always smaller than this. */
const MAX_SUMMARY_BYTES = 6000;
/** The bytes set aside for the groups' headings and the last line. */
const RESERVE_BYTES = 400;
/** Each group gets this many lines first, so that a long list of overdue tasks cannot hide what is due today. */
const MIN_GROUP_LINES = 3;
const MAX_PROJECTS = 8;
const MAX_UNREADABLE = 3;
/**
 * The start of a comment, which would hide the tasks after it, or of an image, which Obsidian would fetch. A zero-width
 * space after it turns it into plain text.
 */
const MARKUP_START = /<(?=[a-z!/?])|!(?=\[)|%(?=%)/gi;

type Summarised = Pick<TaskIndex, "tasks" | "unreadable" | "forDisplay">;

function headerLines(open: Task[], unreadable: UnreadableFile[]): string[] {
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

/** The summary's text. It lists the most urgent tasks first, and says how many it leaves out. */
async function formatSummary(
  { tasks, unreadable, forDisplay }: Summarised,
  today: string,
  redact: Redact,
): Promise<string> {
  const safe = async (line: string): Promise<string> =>
    withoutImports(oneLine(await redact(line))).replace(MARKUP_START, "$&\u200B");
  const open = tasks.filter((task) => !isFinished(task)).map(forDisplay);
  const head = (await Promise.all(headerLines(open, unreadable).map(safe))).join("\n");
  const groups = Object.entries(byUrgency(open, today)).filter(([, members]) => members.length > 0)
    .map(([name, members]) => ({ name, members, lines: [] as string[] }));
  let room = MAX_SUMMARY_BYTES - RESERVE_BYTES - utf8Bytes(head);
  for (const most of [MIN_GROUP_LINES, Infinity]) {
    for (const { members, lines } of groups) {
      while (room > 0 && lines.length < Math.min(most, members.length)) {
        const line = `- ${await safe(taskLine(members[lines.length]!))}\n`;
        room -= utf8Bytes(line);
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

/** Brings `projects/TASKS.md` up to date. Returns false when it is out of date and cannot be written. */
export async function refreshSummary(
  home: Home,
  index: Summarised,
  today: string,
  redact: Redact,
): Promise<boolean> {
  const summary = await formatSummary(index, today, redact);
  return readIfText(home, LAYOUT.taskSummary) === summary || writeDerived(home, LAYOUT.taskSummary, summary);
}
