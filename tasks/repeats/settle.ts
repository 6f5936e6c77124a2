/** Finishes what `unsettled.ts` finds, so that each series has its next task exactly once. @module */
import { readIfText } from "../../home/derived_files.ts";
import { documentName, listDocuments } from "../../home/documents.ts";
import { KevinError } from "../../home/error.ts";
import { fileInfo, locate, readText, removeFile, writeText } from "../../home/files.ts";
import { parseMarkdown, withFields } from "../../home/frontmatter.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Side } from "../../home/merge/sides.ts";
import { dayOf, timeOfDay } from "../dates/days.ts";
import type { WriteContext } from "../edit/lock.ts";
import { mergeTask } from "../edit/merge.ts";
import { moveToStatusFolder } from "../edit/status_folder.ts";
import { withNote } from "../format/body.ts";
import { parseTask } from "../format/parse.ts";
import { loadTasks } from "../index/task_index.ts";
import { isArchived } from "../projects/folders.ts";
import type { Task } from "../task.ts";
import { makeNext } from "./next_task.ts";
import { renamedMark } from "./occurrence.ts";
import { awaitingNext, twinsIn } from "./unsettled.ts";

/** When a file was last saved, or now if its clock is ahead. */
function savedAt({ home, now }: WriteContext, path: string): Temporal.ZonedDateTime {
  const time = Math.min(Number(fileInfo(home, path)?.mtime ?? Infinity), now.epochMilliseconds);
  return Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(now.timeZoneId);
}

/** Points what tasks and projects say of `twin` at the task that it is merged into. */
function redirectMentions({ home, written }: WriteContext, twin: Task, kept: Task): void {
  const mention = new RegExp(
    `(?<![\\w-])(?:(${RegExp.escape(documentName(twin.path))})|${RegExp.escape(twin.id)})(?!\\w)`,
    "gi",
  );
  for (const path of listDocuments(home, LAYOUT.projects)) {
    if (path === twin.path || path === LAYOUT.taskSummary || home.denial(`${home.root}/${path}`, "write")) continue;
    const before = readIfText(home, path) ?? "";
    const after = before.replace(mention, (_, name) => name ? documentName(kept.path) : kept.id);
    if (after === before) continue;
    writeText(home, path, after);
    written.push(path);
  }
}

async function mergeTwin(context: WriteContext, kept: Task, twin: Task): Promise<void> {
  const { home, now, written } = context;
  locate(home, twin.path, "write");
  if (twin.id !== kept.id) redirectMentions(context, twin, kept);
  const original = readText(home, kept.path)!;
  const sides = [kept, twin].map(({ path }): Side => {
    const text = readText(home, path)!.replaceAll("\r\n", "\n");
    const occurrence = renamedMark(String(parseMarkdown(text, path).fields.occurrence), kept.path);
    const saved = savedAt(context, path);
    const moment = { rank: [saved.epochMilliseconds], day: dayOf(saved) };
    return { text: withFields(text, { id: kept.id, occurrence }, path), since: () => Promise.resolve(moment) };
  });
  let { text } = await mergeTask({ path: kept.path, base: "", sides: sides as [Side, Side] });
  if (twin.id !== kept.id) {
    text = withNote(
      text,
      `${dayOf(now)} ${timeOfDay(now)}`,
      `Merged with ${twin.id}, the same task from another clone.`,
    );
  }
  writeText(home, kept.path, original.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text);
  removeFile(home, twin.path);
  written.push(kept.path, twin.path);
}

async function mergeTwins(context: WriteContext, [kept, ...twins]: Task[]): Promise<void> {
  for (const twin of twins) await mergeTwin(context, kept!, twin);
  moveToStatusFolder(context, parseTask(readText(context.home, kept!.path)!, kept!.path).task);
}

async function renew(context: WriteContext, { path, project }: Task): Promise<void> {
  const { home, now } = context;
  if (isArchived(home, project)) return;
  locate(home, path, "write");
  const text = readText(home, path) ?? "";
  const { task } = parseTask(text, path, () => now.timeZoneId);
  if (task.status !== "done" || !task.repeat) return;
  const closed = task.closed ?? dayOf(savedAt(context, path));
  // This throws for frontmatter that cannot be edited, before anything is made.
  const dated = withFields(text, task.closed ? {} : { closed }, path);
  const { key } = await makeNext(context, task, text, closed);
  writeText(home, path, withFields(dated, { next_occurrence: key }, path));
  context.written.push(path);
}

/** Merges twins, and then makes each next task that is missing. A file that Kevin may not or cannot edit is left. */
export async function settleRepeats(context: WriteContext): Promise<void> {
  const attempt = async (step: Promise<void>): Promise<void> => {
    await step.catch((error) => error instanceof KevinError || Promise.reject(error));
    context.index = await loadTasks(context.home, context.written);
  };
  for (const same of twinsIn(context.index.tasks)) await attempt(mergeTwins(context, same));
  for (const task of awaitingNext(context.index.tasks)) await attempt(renew(context, task));
}
