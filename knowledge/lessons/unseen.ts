/** Shows the user each new or changed lesson once, whoever wrote it. @module */
import { readIfText, readJson, writeDerived } from "../../home/derived_files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { type Home, readMarker } from "../../home/home.ts";
import { counted } from "../../home/text.ts";
import { VERSION } from "../../home/version.ts";
import { SEEN_LESSONS } from "../cache.ts";
import { normalized } from "../raw_names.ts";
import { lessonLine } from "./briefing.ts";
import { type Lesson, lessonsInForce, recordDates } from "./read.ts";

/** Claude Code cuts a banner at 10,000 characters. */
export const BANNER_BUDGET = 8500;

/**
 * What stands for a lesson in the record, unless it carries that already. A pin or a change of project brings a lesson
 * into more sessions, so it is shown again.
 */
export function markOf({ text, pinned, project, mark }: Lesson & { mark?: string }): string {
  return mark ?? fingerprint(JSON.stringify([normalized(text), pinned, project]));
}

function readSeen(home: Home): Set<string> | undefined {
  const marks = readJson(home, SEEN_LESSONS);
  return Array.isArray(marks) ? new Set(marks) : undefined;
}

function writeSeen(home: Home, marks: string[]): boolean {
  const text = JSON.stringify(marks.sort());
  return readIfText(home, SEEN_LESSONS) === text || writeDerived(home, SEEN_LESSONS, text);
}

/** Starts this machine's record, unless it has one. The lessons that the home already has do not count as new. */
export async function startSeenRecord(home: Home): Promise<void> {
  if (readSeen(home)) return;
  // Lessons that a hook has no time to read stay out of the record, and so are shown later.
  const { lessons, unread } = await lessonsInForce(home);
  if (unread === 0) recordDates(home, lessons);
  writeSeen(home, lessons.map(markOf));
}

/** Starts the record in a home that is used before its upgrade. Anywhere else, a lost record makes every lesson new. */
export async function startSeenRecordIfOld(home: Home): Promise<void> {
  if (!readSeen(home) && readMarker(home.root)?.version !== VERSION) await startSeenRecord(home);
}

/** Those of these lessons that no banner has shown. */
export function unseenAmong<L extends Lesson>(home: Home, lessons: L[]): L[] {
  const seen = readSeen(home);
  return lessons.filter((lesson) => !seen?.has(markOf(lesson)));
}

/**
 * The banner's lines for the lessons that it has not shown, which then count as seen. Those `inContext` come first, and
 * any that do not fit wait for the next start. `isDone` says that none is waiting. If `lessons` are not all of
 * them, `others` is how many of the rest are unseen.
 */
export function announceUnseen(
  home: Home,
  lessons: Lesson[],
  inContext: Lesson[],
  others?: number,
): { lines: string[]; isDone: boolean } {
  const seen = readSeen(home) ?? new Set();
  const unseen = [...new Set([...inContext, ...lessons])].filter((lesson) => !seen.has(markOf(lesson)));
  let room = BANNER_BUDGET;
  const shown = unseen.filter((lesson) => room > 0 && (room -= lessonLine(lesson).length + 1) >= 0);
  const waiting = unseen.length - shown.length + (others ?? 0);
  for (const lesson of shown) seen.add(markOf(lesson));
  const isSaved = writeSeen(
    home,
    others === undefined ? lessons.map(markOf).filter((mark) => seen.has(mark)) : [...seen],
  );
  const lines = unseen.length === 0 ? [] : [
    `${
      counted(shown.length + waiting, "new or changed lesson")
    }. \`kevin lessons retire <id> <reason>\` takes one back.`,
    ...shown.map(lessonLine),
    ...waiting > 0 ? [`The next start shows the other ${waiting}; \`kevin lessons list\` shows them now.`] : [],
  ];
  return { lines, isDone: isSaved && waiting === 0 };
}
