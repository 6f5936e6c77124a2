/** Applies the model's answer to an item: all of it, or none. @module */
import { KevinError, UsageError } from "../../home/error.ts";
import { fileInfo } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { refreshCatalogue } from "../pages/catalogue.ts";
import { linkableFiles, linkResolver } from "../pages/links.ts";
import { transact, withKnowledgeLock } from "../transaction.ts";
import { endLease, isItemId, type Lease, readLease } from "./leases.ts";
import { type LessonChange, type LessonPlan, planLesson } from "./lesson_plan.ts";
import { type PagePlan, planPage, type WriteContext } from "./page_plan.ts";
import type { PageChange } from "./page_text.ts";
import { readProgress } from "./progress.ts";
import { compileRecordPath, formatRecord } from "./records.ts";
import { pruneUndo, undoChange } from "./undo_data.ts";

/** The model's answer to an item. */
export interface CompileAnswer {
  item: string;
  pages?: PageChange[];
  lessons?: LessonChange[];
  skip?: string;
}

/** What a write did. */
export interface WriteResult {
  item: string;
  /** Each page, with how many of its lines were replaced. */
  pages: { path: string; created: boolean; replaced: number }[];
  /** Each lesson that the write stored, with the first words of each lesson that it replaced. */
  lessons: { id: string; text: string; replaced: string[] }[];
  skipped?: string;
  /** How many sources are left to compile. */
  remaining: number;
}

async function writableLease(home: Home, item: string): Promise<Lease> {
  const lease = readLease(home, item);
  const refusal = (why: string): KevinError => new KevinError(`Nothing was written: ${why}. Call compile_next.`);
  if (isItemId(item) && fileInfo(home, compileRecordPath(item))) throw refusal("that item is written already");
  if (!lease) throw refusal("that item is not open. Its lease may have run out and gone to another session");
  const { covered } = await readProgress(home);
  for (const { path, units } of lease.sources) {
    const isCompiled = covered(path).isSupersetOf(new Set(units));
    if (!isCompiled && fileInfo(home, path)) continue;
    endLease(home, item);
    throw refusal(`${path} has since been ${isCompiled ? "compiled in another clone" : "removed"}`);
  }
  return lease;
}

/** Plans every change. A refusal lists all the problems at once, so that the model needs only one more try. */
async function planAll(
  context: WriteContext,
  { pages = [], lessons = [] }: CompileAnswer,
): Promise<[PagePlan[], LessonPlan[]]> {
  const problems: string[] = [];
  const planEach = async <T, Plan>(
    list: T[],
    name: (change: T) => string,
    plan: (context: WriteContext, change: T) => Promise<Plan>,
  ): Promise<Plan[]> => {
    const plans: Plan[] = [];
    for (const change of list) {
      try {
        plans.push(await plan(context, change));
      } catch (error) {
        if (!(error instanceof KevinError)) throw error;
        problems.push(`${name(change)}: ${error.message.replace(/\.$/, "")}.`);
      }
    }
    return plans;
  };
  const pagePlans = await planEach(pages, ({ path }) => path, planPage);
  const lessonPlans = await planEach(lessons, (lesson) => `Lesson ${lessons.indexOf(lesson) + 1}`, planLesson);
  const touched = [
    ...pagePlans.map(({ record }) => record.path),
    ...lessonPlans.flatMap(({ lesson, retired }) => [lesson, ...retired].map(({ path }) => path)),
  ];
  problems.push(
    ...touched.filter((path, at) => touched.indexOf(path) < at).map((path) =>
      `${path}: it is in two changes. Make them one.`
    ),
  );
  if (problems.length === 0) return [pagePlans, lessonPlans];
  throw new KevinError(
    await context.redact(`Nothing was written, and the item is still open.\n- ${problems.join("\n- ")}`),
  );
}

/** Checks an answer, applies it, and marks exactly the material that its item showed as compiled. */
export async function compileWrite(home: Home, answer: CompileAnswer): Promise<WriteResult> {
  const { item, pages = [], lessons = [] } = answer;
  const redact = await loadRedactor(home, "store");
  const skipped = oneLine(await redact(answer.skip ?? "")) || undefined;
  if ((pages.length + lessons.length > 0) === (skipped !== undefined)) {
    throw new UsageError("Give either changes, in `pages` or `lessons`, or `skip` with why nothing is worth keeping.");
  }
  return withKnowledgeLock(home, async () => {
    const lease = await writableLease(home, item);
    const resolve = linkResolver([...linkableFiles(home), ...pages.map(({ path }) => path)]);
    const [pagePlans, lessonPlans] = await planAll({ home, lease, redact, resolve }, answer);
    const record = formatRecord({
      item,
      at: new Date().toISOString(),
      covered: [
        ...lease.sources.map(({ key, path, units }) => ({ key, path, units })),
        ...lessonPlans.flatMap(({ covered }) => covered),
      ],
      pages: pagePlans.map(({ record }) => record),
      skipped,
    });
    const changes = [...[...pagePlans, ...lessonPlans].flatMap(({ changes }) => changes), {
      path: compileRecordPath(item),
      after: record,
    }];
    transact(home, [...changes, undoChange({ item, changes })]);
    endLease(home, item);
    pruneUndo(home);
    await refreshCatalogue(home);
    const preview = async (text: string): Promise<string> => clip(oneLine(await redact(text)), 80);
    return {
      item,
      pages: pagePlans.map(({ record: { path, created }, replaced }) => ({ path, created, replaced: replaced.length })),
      lessons: await Promise.all(lessonPlans.map(async ({ lesson, retired }) => ({
        id: lesson.id,
        text: await preview(lesson.text),
        replaced: await Promise.all(retired.map(({ text }) => preview(text))),
      }))),
      skipped,
      remaining: (await readProgress(home)).pending.length,
    };
  });
}
