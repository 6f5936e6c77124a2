/** Made-up tasks and sessions, written straight to disk as a person or another agent would. @module */
import { fingerprint } from "../../home/fingerprint.ts";
import { formatBlock, formatHeader } from "../../sessions/format.ts";
import { sessionPath } from "../../sessions/names.ts";
import { addDays } from "../../tasks/dates/days.ts";
import type { ScratchHome } from "../support/home.ts";

/** The day that is `days` from today, in UTC. */
export function inDays(days: number): string {
  return addDays(new Date().toISOString().slice(0, 10), days);
}

/** Writes a task's file from YAML values, and returns its path. */
export function writeTask(home: ScratchHome, project: string, id: string, fields: object = {}, body = ""): string {
  const all = { id, title: `Task ${id}`, status: "open", priority: "P2", updated: inDays(0), ...fields };
  const path = `projects/${project}/tasks/${id}-task.md`;
  home.write(path, `---\n${Object.entries(all).map(([key, value]) => `${key}: ${value}\n`).join("")}---\n${body}`);
  return path;
}

/** Fills a home with tasks in twenty projects, a third of them finished. */
export function writeManyTasks(home: ScratchHome, count: number, title = "Check the figures for item"): void {
  for (let n = 0; n < count; n++) {
    const letter = String.fromCharCode(97 + n % 20);
    const id = `p${letter}-${String(Math.floor(n / 20) + 1).padStart(3, "0")}`;
    const status = ["open", "active", "done", "open", "blocked", "done", "open", "open", "done"][n % 9];
    home.write(
      `projects/project-${letter}/tasks/${status === "done" ? "archive/" : ""}${id}-check-the-figures.md`,
      `---\nid: ${id}\ntitle: ${title} ${n}\ntype: task\nstatus: ${status}\npriority: P${n % 7 % 4}\n` +
        `project: project-${letter}\nlabels: [label${n % 11}]\ncreated: ${inDays(-40)}\nupdated: ${
          inDays(-(n % 30))
        }\n` +
        `due: ${n % 2 ? inDays(n % 61 - 10) : ""}\ndepends_on: []\nblocked_by: []\n---\n\n## Description\n\n` +
        `Compare batch${
          n % 97
        } with last month's, and note what differs.\n\n## Checklist\n\n- [ ] Read\n- [ ] Write\n\n## Thread\n`,
    );
  }
}

/** The ids in a list of tasks, or in a partial list. */
export function idsOf(list: { id: string }[] | { shown: { id: string }[] }): string[] {
  return (Array.isArray(list) ? list : list.shown).map(({ id }) => id);
}

/** The ids of the tasks that `task_query` finds. */
export async function queryIds(home: ScratchHome, input: object): Promise<string[]> {
  return idsOf((await home.tool("task_query", input)).tasks);
}

/** Stores a session of one exchange. `uses` are the tools and skills behind the reply. */
export function writeSession(
  home: ScratchHome,
  host: string,
  time: string,
  prompt: string,
  reply: string,
  uses: string[] = [],
): void {
  const header = { id: fingerprint(host + time), host, started: time, cwd: home.root };
  const id = (part: string): string => fingerprint(header.id + part);
  const blocks = [
    formatBlock({ kind: "user", mark: { id: id("user") }, time, text: prompt }),
    uses.length > 0
      ? formatBlock({ kind: "work", mark: { id: id("work"), uses: uses.join() }, text: "used a skill" })
      : "",
    formatBlock({ kind: "assistant", mark: { id: id("reply") }, time, text: reply }),
  ];
  home.write(sessionPath(header), formatHeader(header) + blocks.join(""));
}
