/** Parses a task's file, whether Kevin, another agent, Obsidian or a person wrote it. @module */
import { documentName, wrongFormat } from "../../home/documents.ts";
import { fieldName, isNone, isYes, keyFor, knownFields, labelsOf, tagsOf, valuesOf } from "../../home/fields.ts";
import { FrontmatterError, MISPLACED_FIELDS, parseMarkdown } from "../../home/frontmatter.ts";
import { clip, oneLine } from "../../home/text.ts";
import { dateProblem, writtenClock, writtenDay } from "../../home/written_date.ts";
import { derivedId, idInName, referredId } from "./ids.ts";
import { MAX_DEPTH, placeOf } from "../index/project_folders.ts";
import { keyIn } from "../repeats/occurrence.ts";
import { isNoRepeat } from "../repeats/rule.ts";
import { matchChoice, PRIORITIES, type Task, TASK_STATUSES, type TaskStatus } from "../task.ts";

/** A parsed task file. */
export interface TaskFile {
  task: Task;
  /** The frontmatter as written, unknown keys included. */
  fields: Record<string, unknown>;
  body: string;
  /** Whether the due date has a time that cannot be read. The task is then due on the day alone. */
  hasUnreadableTime: boolean;
}

const MAY_BE_NONE = ["priority", "due", "due_time", "depends_on", "blocked_by", "parent"];
const FIELD_IN_BODY = /\0|^[^\w\n\r\u2028\u2029]*(?:id|status|due(?:[ _-]?date)?|deadline)[*_]*:/im;

/** The tags that end the first line of a body to have any, such as `Call Bob #home #errand`. A colour is no tag. */
function tagLine(body: string): string[] {
  const isTag = (word: string): boolean => /^#(?![\da-f]{3}$|[\da-f]{6}$)\p{L}[\p{L}\p{N}_/-]*$/iu.test(word);
  for (const [line] of body.split("```", 1)[0]!.matchAll(/^[^#\r\n\u2028\u2029]*#\p{L}.*/gmu)) {
    const words = line.trim().split(/\s+/);
    const tags = words.slice(words.findLastIndex((word) => !isTag(word)) + 1);
    if (tags.length > 0) return tagsOf(tags);
  }
  return [];
}

/** Whether a key is a checkbox that other programs use in place of a status. */
export function isDoneKey(key: string): boolean {
  return /^(?:done|completed?|finished|archived)$/i.test(key);
}

/** The line of a file on which a key stands, or else the first. */
export function lineOfKey(text: string, key: string): number {
  return Math.max(1, text.split("\n").findIndex((line) => line.trimStart().startsWith(`${key}:`)) + 1);
}

/**
 * Parses a task. Invalid YAML, or a value that would need a guess, throws a `FrontmatterError` with the line. `zone`
 * gives the user's time zone, and is called only for a due time that has an offset.
 */
export function parseTask(text: string, path: string, zone?: () => string): TaskFile {
  const place = placeOf(path);
  if (!place) {
    const reason = /\/tasks\//i.test(path) && path.split("/").length > MAX_DEPTH + 3
      ? `its project is more than ${MAX_DEPTH} folders deep`
      : "it is in no project's tasks";
    throw new FrontmatterError(path, 1, `${reason}; move it to projects/<project>/tasks/`);
  }
  if (wrongFormat(path)) throw new FrontmatterError(path, 1, wrongFormat(path)!);
  const { fields, body } = parseMarkdown(text, path);
  const known = knownFields(fields);
  const all = (name: string): string[] =>
    valuesOf(known[name]).filter((value) => !(MAY_BE_NONE.includes(name) && isNone(value)));
  const one = (name: string): string | undefined => all(name).join(", ") || undefined;
  const split = (name: string): string[] => all(name).flatMap((item) => item.split(/\s*,\s*/)).filter(Boolean);
  const refuse = (name: string, reason: string): never => {
    throw new FrontmatterError(path, lineOfKey(text, keyFor(fields, name)), reason);
  };
  const choice = <Choice extends string>(name: string, choices: readonly Choice[], fallback: Choice): Choice =>
    matchChoice(one(name) ?? fallback, choices) ??
      refuse(name, `${name} "${one(name)}" is not one of ${choices.join(", ")}`);
  const day = (name: string): string | undefined => {
    const written = one(name);
    if (!written) return undefined;
    return writtenDay(written) ??
      (name === "due" ? refuse(name, dateProblem(keyFor(fields, name), written)!) : undefined);
  };

  const marker = /^<{7} /m.exec(text);
  if (marker && /^>{7} /m.test(text) && !/^(?:```|~~~)/m.test(text.slice(0, marker.index))) {
    throw new FrontmatterError(path, text.slice(0, marker.index).split("\n").length, "a git conflict is unresolved");
  }
  if (Object.keys(fields).length === 0 && FIELD_IN_BODY.test(body)) {
    refuse(
      "id",
      body.includes("\0") ? "it is not UTF-8 text" : MISPLACED_FIELDS,
    );
  }
  const id = one("id")?.toLowerCase() ?? idInName(path, one("moved_from")) ??
    derivedId(one("moved_from") ?? place.project, path);
  if (!/^[\w.-]{1,40}$/.test(id)) refuse("id", "an id is one short word, such as bd-001");
  const name = documentName(path);
  const isSet = (test: (key: string) => boolean): boolean =>
    Object.keys(fields).some((key) => test(key) && (isYes(fields[key]) || writtenDay(String(fields[key]))));
  const impliedStatus = (): TaskStatus =>
    isSet((key) => /^cancell?ed$/i.test(key))
      ? "cancelled"
      : place.isArchived || isSet((key) => isDoneKey(key) || fieldName(key) === "closed")
      ? "done"
      : "open";
  const blockers = split("blocked_by").map(referredId);
  const due = day("due");
  const read = due &&
    (writtenClock(`${one("due")} ${one("due_time") ?? ""}`.trim(), zone) ?? (one("due_time") && "unreadable"));
  const clock = typeof read === "object" ? read : undefined;
  const task: Task = {
    id,
    title: one("title") ?? oneLine(/^# (.+)/m.exec(body)?.[1] ?? clip(name.replace(`${id}-`, ""), 200)),
    type: one("type")?.toLowerCase() ?? "task",
    status: choice("status", TASK_STATUSES, one("status") ? "open" : impliedStatus()),
    priority: choice("priority", PRIORITIES, "P2"),
    project: place.project,
    moved_from: one("moved_from"),
    assignee: one("assignee"),
    labels: "labels" in known ? labelsOf(fields) : tagLine(body),
    created: day("created"),
    updated: day("updated"),
    due: clock?.day ?? due,
    due_time: clock?.time,
    repeat: isNoRepeat(one("repeat") ?? "") ? undefined : one("repeat"),
    occurrence: keyIn(known.occurrence, path),
    next_occurrence: /^[\da-f]{8}-\d+$/.exec(one("next_occurrence") ?? "")?.[0],
    depends_on: split("depends_on").map(referredId),
    blocked_by: blockers.some((blocker) => blocker.includes(" ")) ? all("blocked_by").map(referredId) : blockers,
    parent: one("parent") && referredId(one("parent")!),
    closed: day("closed"),
    path,
  };
  return { task, fields, body, hasUnreadableTime: read === "unreadable" };
}
