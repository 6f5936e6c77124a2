/** Says in words what a set of changed files means, for a commit's message and for the log. @module */
import { basename, dirname } from "path";
import { isWithin } from "../../home/disk.ts";
import { documentName, isDocument, isReadme } from "../../home/documents.ts";
import { KevinError } from "../../home/error.ts";
import { type Markdown, parseMarkdown } from "../../home/frontmatter.ts";
import { type Change, readVersionText } from "../../home/git/objects.ts";
import type { Repository } from "../../home/git/repository.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, counted, oneLine } from "../../home/text.ts";
import { REASON_SUFFIX, RETIRED_FOLDER } from "../../knowledge/lessons/read.ts";
import { isPagePath, MEMORY_HISTORY } from "../../knowledge/pages/list.ts";
import { linesNotIn, parsePage, replacedFacts, textField } from "../../knowledge/pages/page.ts";
import { isTaskPath, lastingName } from "../../tasks/edit/identity.ts";
import { sectionOf } from "../../tasks/format/body.ts";
import { parseTask, type TaskFile } from "../../tasks/format/parse.ts";
import { isFinished } from "../../tasks/task.ts";

const SUBJECT_LENGTH = 72;
const MAX_BODY_LINES = 100;
const LINE_LENGTH = 160;

/** The kinds of thing that change, in the order that a message names them. */
const KINDS = ["forgetting", "task", "lesson", "page", "note", "report", "project", "session", "file"] as const;

/** One thing that changed. */
export interface HistoryEvent {
  kind: typeof KINDS[number];
  /** What was done, as a commit's subject says it. */
  verb: "add" | "update" | "remove" | "close" | "reopen" | "retire" | "forget";
  /** Its file: the last one, if it moved. */
  path: string;
  /** A name that is short enough for a subject, if it has one. */
  name?: string;
  /** Its title, or a lesson's text. */
  title?: string;
  /** What changed in a task. */
  details?: string[];
  /** The facts that a page gained, and those that it no longer states. */
  learned?: string[];
  replaced?: string[];
}

/** A change whose two versions are read only when they are needed. */
interface OpenChange extends Change {
  texts(): Promise<[before: string | undefined, after: string | undefined]>;
}

function verbOf({ before, after }: Change): HistoryEvent["verb"] {
  return !before ? "add" : after ? "update" : "remove";
}

function taskDetails({ task: was, body: wasBody }: TaskFile, { task, body }: TaskFile): string[] {
  const fields = (["title", "status", "priority", "project", "due", "assignee"] as const)
    .filter((name) => was[name] !== task[name] && !(name === "status" && isFinished(was) !== isFinished(task)))
    .map((name) => name === "title" ? "renamed" : `${name} ${task[name] ?? "removed"}`);
  const added = (section: string): string[] => linesNotIn(sectionOf(body, section), sectionOf(wasBody, section));
  const notes = added("Thread").filter((line) => /^\S/.test(line)).length;
  return [
    ...was.id === task.id ? [] : [`was ${was.id}`],
    ...fields,
    ...["Description", "Checklist"].filter((section) => added(section).length > 0).map((name) => name.toLowerCase()),
    ...notes > 0 ? [counted(notes, "note")] : [],
  ];
}

async function describeTask(change: OpenChange): Promise<HistoryEvent> {
  const [before, after] = (await change.texts()).map((text) => text ? parseTask(text, change.path) : undefined);
  const last = after ?? before;
  if (!last) return { kind: "file", verb: verbOf(change), path: change.path };
  const isClosed = isFinished(last.task);
  const verb = after && isClosed !== (before ? isFinished(before.task) : false)
    ? isClosed ? "close" : "reopen"
    : verbOf(change);
  const details = before && after ? taskDetails(before, after) : [];
  return { kind: "task", verb, path: change.path, name: last.task.id, title: last.task.title, details };
}

async function describePage(change: OpenChange, redact: Redact): Promise<HistoryEvent> {
  const { path } = change;
  // A secret or a forgotten string may run over several lines, so a body is redacted before it is split.
  const pages = (await change.texts()).map((text) => parsePage(text ?? "", path));
  const [before, after] = await Promise.all(
    pages.map(async ({ fields, body }) => ({ fields, body: await redact(body) })),
  );
  const name = path === LAYOUT.memory ? "the memory index" : documentName(path);
  const learned = linesNotIn(after!.body, before!.body).filter((line) => !/^#+ /.test(line));
  return {
    kind: "page",
    verb: verbOf(change),
    path,
    name,
    title: textField(after!.fields.title) || undefined,
    learned: learned.map((line) => line.replace(/^\s*(?:[-*+]|\d+[.)])\s+/, "")),
    replaced: change.after ? replacedFacts(before!.body, after!.body) : [],
  };
}

async function describeTitled(kind: HistoryEvent["kind"], change: OpenChange): Promise<HistoryEvent> {
  const { path } = change;
  const { fields, body }: Markdown = parseMarkdown((await change.texts())[1] ?? "", path);
  const verb = kind === "lesson" && change.after && isWithin(path, RETIRED_FOLDER) ? "retire" : verbOf(change);
  return { kind, verb, path, title: textField(fields.title) || body.trim().slice(0, 4000) || undefined };
}

async function describeChange(change: OpenChange, redact: Redact): Promise<HistoryEvent | undefined> {
  const { path } = change;
  const isForgetting = change.after && isWithin(path, LAYOUT.forgotten);
  if (isForgetting) return { kind: "forgetting", verb: "forget", path };
  if (isWithin(path, ".state") || path === MEMORY_HISTORY || path.endsWith(REASON_SUFFIX)) return undefined;
  try {
    if (!isDocument(path)) return { kind: "file", verb: verbOf(change), path };
    if (isWithin(path, LAYOUT.sessions)) return { kind: "session", verb: verbOf(change), path };
    if (isTaskPath(path)) return await describeTask(change);
    if (isWithin(path, LAYOUT.lessons)) return await describeTitled("lesson", change);
    if (isWithin(path, LAYOUT.inbox)) return await describeTitled("note", change);
    if (isWithin(path, LAYOUT.reports)) return await describeTitled("report", change);
    if (isPagePath(path)) return await describePage(change, redact);
    if (isReadme(path) && dirname(dirname(path)) === LAYOUT.projects) {
      return { kind: "project", verb: verbOf(change), path, name: `project ${basename(dirname(path))}` };
    }
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
  }
  return { kind: "file", verb: verbOf(change), path };
}

/** Joins the removal and the addition of a task or lesson into one change, where `key` is the same for both paths. */
function withMovesJoined(changes: Change[], key: (path: string) => string): Change[] {
  const movable = ({ path, before, after }: Change): boolean =>
    !(before && after) && (isTaskPath(path) || isWithin(path, LAYOUT.lessons));
  return [...Map.groupBy(changes, (change) => movable(change) ? key(change.path) : `/${change.path}`).values()]
    .flatMap((group) => {
      const [removed, added] = [group.find(({ after }) => !after), group.find(({ before }) => !before)];
      return group.length === 2 && removed && added ? [{ ...added, before: removed.before }] : group;
    });
}

/** What these changes mean. Names and titles in the result are not redacted. */
export async function describeChanges(
  repository: Repository,
  changes: Change[],
  redact: Redact,
): Promise<HistoryEvent[]> {
  const events: HistoryEvent[] = [];
  for (const change of withMovesJoined(withMovesJoined(changes, basename), lastingName)) {
    const event = await describeChange({
      ...change,
      texts:
        async () => [await readVersionText(repository, change.before), await readVersionText(repository, change.after)],
    }, redact);
    if (event) events.push(event);
  }
  // A page that goes with a forgetting may be named for what was forgotten.
  const hasForgetting = events.some(({ kind }) => kind === "forgetting");
  return events.map((one) =>
    hasForgetting && one.kind === "page" && one.verb === "remove" ? { ...one, name: undefined } : one
  ).sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

const PAST = {
  add: "Added",
  update: "Updated",
  remove: "Removed",
  close: "Closed",
  reopen: "Reopened",
  retire: "Retired",
  forget: "Forgot",
};

/** Redacts a text and cuts it to one short line. */
export async function shortLine(text: string, redact: Redact): Promise<string> {
  return clip(oneLine(await redact(text)), LINE_LENGTH);
}

/** One sentence for an event, redacted. Sessions and forgetting are better counted: see `countedLines`. */
export async function sentenceFor(
  { kind, verb, path, name, title, details }: HistoryEvent,
  redact: Redact,
): Promise<string> {
  const quoted = title && `"${await shortLine(title, redact)}"`;
  const what = kind === "task"
    ? [`task ${name}`, quoted]
    : kind === "page"
    ? [path === LAYOUT.memory ? name : quoted ?? name ? `the page ${quoted ?? name}` : "a page"]
    : kind === "file" || kind === "project"
    ? [name ?? path]
    : [quoted ? `the ${kind} ${quoted}` : `a ${kind}`];
  const tail = details?.length ? `: ${details.join(", ")}` : "";
  return oneLine(await redact(`${PAST[verb]} ${what.filter(Boolean).join(" ")}${tail}`));
}

/** Whether an event is only counted, and never named. */
export function isCounted({ kind }: HistoryEvent): boolean {
  return kind === "session" || kind === "forgetting";
}

/** The sentences for the events that are only counted. */
export function countedLines(events: HistoryEvent[]): string[] {
  const count = (test: (event: HistoryEvent) => boolean): number =>
    new Set(events.filter(test).map(({ path }) => path)).size;
  const captured = count(({ kind, verb }) => kind === "session" && verb !== "remove");
  const removed = count(({ kind, verb }) => kind === "session" && verb === "remove");
  return [
    captured > 0 ? `Captured ${counted(captured, "session")}` : "",
    removed > 0 ? `Removed ${counted(removed, "session")}` : "",
    events.some(({ kind }) => kind === "forgetting") ? "Forgot something" : "",
  ].filter(Boolean);
}

/** A sentence for each event, up to `limit`, and then the counts. */
export async function summaryLines(events: HistoryEvent[], redact: Redact, limit: number): Promise<string[]> {
  const named = events.filter((event) => !isCounted(event));
  return [
    ...await Promise.all(named.slice(0, limit).map((event) => sentenceFor(event, redact))),
    ...named.length > limit ? [`And ${named.length - limit} more`] : [],
    ...countedLines(events),
  ];
}

function subjectParts(events: HistoryEvent[]): string[] {
  const verbFor = ({ kind, verb }: HistoryEvent): string => kind === "session" && verb !== "remove" ? "capture" : verb;
  return [...Map.groupBy(events, (one) => `${verbFor(one)} ${one.kind}`).values()].map((group) => {
    const [first] = group as [HistoryEvent];
    const name = first.kind === "file" ? basename(first.path) : first.name;
    const count = first.kind === "forgetting" ? "something" : counted(group.length, first.kind);
    return `${verbFor(first)} ${group.length === 1 && name && name.length <= 24 ? name : count}`;
  });
}

/** A commit's message: a subject that sums the events up, and a line for each. */
export async function commitMessage(events: HistoryEvent[], redact: Redact): Promise<string> {
  const parts = subjectParts(events);
  let subject = parts[0] ?? "update Kevin's records";
  for (const [at, part] of parts.slice(1).entries()) {
    const room = SUBJECT_LENGTH - (at < parts.length - 2 ? " and more".length : 0);
    subject += `${subject}, ${part}`.length <= room ? `, ${part}` : " and more";
    if (subject.endsWith(" and more")) break;
  }
  subject = oneLine(await redact(subject));
  const lines = await summaryLines(events, redact, MAX_BODY_LINES);
  return `${subject[0]!.toUpperCase()}${subject.slice(1)}\n${lines.map((line) => `\n- ${line}`).join("")}\n`;
}
