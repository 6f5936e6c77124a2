/** Parses a task's file, whether Kevin, another agent, Obsidian or a person wrote it. @module */
import { FrontmatterError, parseMarkdown } from "../../home/frontmatter.ts";
import { clip, oneLine } from "../../home/text.ts";
import { parseWrittenDate } from "../dates/days.ts";
import { idInName, referredId } from "./ids.ts";
import { projectOf } from "../index/task_files.ts";
import { matchChoice, PRIORITIES, type Task, TASK_STATUSES } from "../task.ts";

/** A parsed task file. */
export interface TaskFile {
  task: Task;
  /** The frontmatter as written, unknown keys included. */
  fields: Record<string, unknown>;
  body: string;
}

/** How people write that a task has no date, or waits for nothing. */
const NONE = /^(?:none|n\/a)$/i;
const MAY_BE_NONE = ["due", "depends_on", "blocked_by", "parent"];

/** A field's value as lines of text: none when it is empty, several when it is a list. */
export function valuesOf(value: unknown): string[] {
  return [value].flat(8).map((item) =>
    oneLine(typeof item === "object" && item ? JSON.stringify(item) : `${item ?? ""}`)
  )
    .filter(Boolean);
}

/** The file's own spelling of a field's key, such as `Depends-On` for `depends_on`. */
export function keyFor(fields: Record<string, unknown>, name: string): string {
  return name in fields
    ? name
    : Object.keys(fields).find((key) => key.toLowerCase().replace(/[- ]/g, "_") === name) ?? name;
}

/** Parses a task. Invalid YAML, or a value that would need a guess, throws a `FrontmatterError` with the line. */
export function parseTask(text: string, path: string): TaskFile {
  const { fields, body } = parseMarkdown(text, path);
  const all = (name: string): string[] =>
    valuesOf(fields[keyFor(fields, name)]).filter((value) => !(MAY_BE_NONE.includes(name) && NONE.test(value)));
  const one = (name: string): string | undefined => all(name).join(", ") || undefined;
  const split = (name: string): string[] => all(name).flatMap((item) => item.split(/\s*,\s*/)).filter(Boolean);
  const listed = (name: string): string[] => Array.isArray(fields[keyFor(fields, name)]) ? all(name) : split(name);
  const refuse = (name: string, reason: string): never => {
    const line = text.split("\n").findIndex((line) => line.trimStart().startsWith(`${keyFor(fields, name)}:`));
    throw new FrontmatterError(path, Math.max(1, line + 1), reason);
  };
  const choice = <Choice extends string>(name: string, choices: readonly Choice[], fallback: Choice): Choice =>
    matchChoice(one(name) ?? fallback, choices) ??
      refuse(name, `${name} "${one(name)}" is not one of ${choices.join(", ")}`);
  const day = (name: string): string | undefined => {
    const days = parseWrittenDate(one(name) ?? "");
    if (days.length === 1 || name !== "due" || !one(name)) return days.length === 1 ? days[0] : undefined;
    const problem = days.length > 1 ? `could be ${days.join(" or ")}` : "is not a date";
    return refuse(name, `due "${one(name)}" ${problem}; write it as YYYY-MM-DD`);
  };

  const marker = /^<{7} /m.exec(text);
  if (marker && /^>{7} /m.test(text) && !/^(?:```|~~~)/m.test(text.slice(0, marker.index))) {
    throw new FrontmatterError(path, text.slice(0, marker.index).split("\n").length, "a git conflict is unresolved");
  }
  if (Object.keys(fields).length === 0 && /\0|^[^\w\n\r\u2028\u2029]*(?:id|status|due):/m.test(body)) {
    refuse(
      "id",
      body.includes("\0") ? "it is not UTF-8 text" : "its fields must come first, between two lines of `---`",
    );
  }
  const id = one("id")?.toLowerCase() ?? idInName(path) ?? refuse("id", "it has no id, in a field or in its name");
  if (!/^[\w.-]{1,40}$/.test(id)) refuse("id", "an id is one short word, such as bd-001");
  const name = path.slice(path.lastIndexOf("/") + 1, -3);
  const blockers = split("blocked_by").map(referredId);
  const task: Task = {
    id,
    title: one("title") ?? oneLine(/^# (.+)/m.exec(body)?.[1] ?? clip(name.replace(`${id}-`, ""), 200)),
    type: one("type")?.toLowerCase() ?? "task",
    status: choice("status", TASK_STATUSES, path.includes("/tasks/archive/") ? "done" : "open"),
    priority: choice("priority", PRIORITIES, "P2"),
    project: projectOf(path),
    moved_from: one("moved_from"),
    assignee: one("assignee"),
    labels: listed("labels").map((label) => label.replace(/^#/, "")),
    created: day("created"),
    updated: day("updated"),
    due: day("due"),
    depends_on: split("depends_on").map(referredId),
    blocked_by: blockers.some((blocker) => blocker.includes(" ")) ? all("blocked_by").map(referredId) : blockers,
    parent: one("parent") && referredId(one("parent")!),
    closed: day("closed"),
    path,
  };
  return { task, fields, body };
}
