/** Checks the lessons that a compile adds or merges. @module */
import { utf8Bytes } from "../../home/byte_budget.ts";
import { KevinError } from "../../home/error.ts";
import { timeZone } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { dayAt } from "../../home/time.ts";
import { checkLesson, replacement } from "../lessons/changes.ts";
import { findLesson, type Lesson, lessonsInForce } from "../lessons/read.ts";
import { normalized } from "../raw_names.ts";
import type { FileChange } from "../transaction.ts";
import { type Lease, refuseWhileCompilingOutsideText } from "./leases.ts";
import type { WriteContext } from "./page_plan.ts";
import type { Coverage } from "./records.ts";
import { unitId } from "./sources.ts";

/** A shorter quote could be found in almost anything. */
const MIN_QUOTE_BYTES = 8;

/** A lesson, as `compile_write` takes it. */
export interface LessonChange {
  text: string;
  quote?: string;
  replaces?: string[];
}

/** A checked lesson. */
export interface LessonPlan {
  changes: FileChange[];
  lesson: Lesson;
  retired: Lesson[];
  /** Marks the new lesson as compiled, so that it does not come back as pending. */
  covered: Coverage[];
}

/** Models change capitals and quotation marks when they copy a quote, and may include the material's `>` prefix. */
function normalizeQuote(text: string): string {
  return normalized(text.replace(/^> ?/gm, "")).toLowerCase().replace(/[‘’“”"]/g, "'");
}

/** The latest source in which the user's own words contain the quote. Throws if there is none. */
function quotedSource({ lease }: WriteContext, quote = ""): Lease["sources"][number] {
  const wanted = normalizeQuote(quote);
  if (utf8Bytes(wanted) < MIN_QUOTE_BYTES) {
    throw new KevinError("it needs a `quote`: several words of the user's own, copied from the material");
  }
  const source = lease.sources.findLast(({ words }) => normalizeQuote(words).includes(wanted));
  if (source) return source;
  throw new KevinError("its `quote` is not in the user's turns or notes. Copy one unbroken phrase, or drop the lesson");
}

/** Plans one lesson. A `KevinError` says what is wrong with it. */
export async function planLesson(
  context: WriteContext,
  { text: given, quote, replaces = [] }: LessonChange,
): Promise<LessonPlan> {
  const { home, lease, redact } = context;
  if (lease.untrusted) throw new KevinError("outside text cannot become a lesson, or retire one");
  refuseWhileCompilingOutsideText(home);
  checkLesson(given);
  const text = (await redact(given)).trim();
  const { lessons } = await lessonsInForce(home);
  const replaced = [...new Set(replaces.map((id) => findLesson(lessons, id)))];
  const unseen = replaced.find(({ id }) => !lease.lessons.includes(id));
  if (unseen) throw new KevinError(`this item did not show ${unseen.id}, so it cannot be replaced`);
  const isMerge = replaced.length > 0 && lease.sources.every(({ path }) => path.startsWith(`${LAYOUT.lessons}/`));
  const source = isMerge ? undefined : quotedSource(context, quote);
  const newer = source && replaced.find(({ time, dateKey }) => !dateKey && dayAt(time, timeZone(home)) > source.day);
  if (newer) throw new KevinError(`${newer.id} is newer than this material, so it stands. Drop this lesson`);
  const { isNew, ...plan } = replacement(home, lessons, { text, replaced, origin: source });
  const { path } = plan.lesson;
  return { ...plan, covered: isNew ? [{ key: path, path, units: [unitId(text)] }] : [] };
}
