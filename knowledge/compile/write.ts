/** Applies the model's answer to an item: all of it, or none. @module */
import { KevinError, UsageError } from "../../home/error.ts";
import { fileInfo } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { pageDates } from "../dates/page_dates.ts";
import { refreshCatalogue } from "../pages/catalogue.ts";
import { linkableFiles, linkResolver } from "../pages/links.ts";
import { transact, withKnowledgeLock } from "../transaction.ts";
import { endLease, isItemId, type Lease, readLease } from "./leases.ts";
import { type LessonChange, type LessonPlan, planLesson } from "./lesson_plan.ts";
import { type PagePlan, planPage, type WriteContext } from "./page_plan.ts";
import type { PageChange } from "./page_text.ts";
import { type CompileProgress, readProgress } from "./progress.ts";
import { planProposal, type Proposal, type ProposalPlan, type ProposedTask } from "./proposals.ts";
import { compileRecordPath, formatRecord } from "./records.ts";
import { addToRun, markOf } from "./runs.ts";
import { pruneUndo, undoChange } from "./undo_data.ts";

/** The model's answer to an item. */
export interface CompileAnswer {
  item: string;
  pages?: PageChange[];
  lessons?: LessonChange[];
  tasks?: ProposedTask[];
  skip?: string;
}

/** What a write did. */
export interface WriteResult {
  item: string;
  /** Each page, with how many of its lines were replaced. */
  pages: { path: string; created: boolean; replaced: number }[];
  /** Each lesson that the write stored, with the first words of each lesson that it replaced. */
  lessons: { id: string; text: string; replaced: string[] }[];
  /** The tasks that now wait for the user's answer. */
  proposed?: Proposal[];
  /** The dates to come in the new lines, which `today` will bring up. One with no year comes every year. */
  dates?: { day: string; text: string }[];
  skipped?: string;
  /** How many sources are left to compile. */
  remaining: number;
}

function writableLease(home: Home, item: string, { covered }: CompileProgress): Lease {
  const lease = readLease(home, item);
  const refusal = (why: string): KevinError => new KevinError(`Nothing was written: ${why}. Call compile_next.`);
  if (isItemId(item) && fileInfo(home, compileRecordPath(item))) throw refusal("that item is written already");
  if (!lease) throw refusal("that item is not open. Its lease may have run out and gone to another session");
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
  { pages = [], lessons = [], tasks = [] }: CompileAnswer,
): Promise<[PagePlan[], LessonPlan[], ProposalPlan[]]> {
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
  const taskPlans = await planEach(tasks, (task) => `Task ${tasks.indexOf(task) + 1}`, planProposal);
  const touched = [
    ...pagePlans.map(({ record }) => record.path),
    ...lessonPlans.flatMap(({ lesson, retired }) => [lesson, ...retired].map(({ path }) => path)),
  ];
  problems.push(
    ...touched.filter((path, at) => touched.indexOf(path) < at).map((path) =>
      `${path}: it is in two changes. Make them one.`
    ),
  );
  if (problems.length === 0) {
    return [pagePlans, lessonPlans, [...new Map(taskPlans.map((plan) => [plan.proposal.id, plan])).values()]];
  }
  throw new KevinError(
    await context.redact(`Nothing was written, and the item is still open.\n- ${problems.join("\n- ")}`),
  );
}

/** The marks of the pages that the model knows after a write: those that it made, or changed as it had last seen them. */
function writtenMarks(lease: Lease, plans: PagePlan[]): string[] {
  return plans.flatMap(({ changes: [change], isAltered }) => {
    const { path, before, after } = change!;
    const wasKnown = before === undefined ||
      lease.pages.some((page) => page.path === path && page.print === fingerprint(before));
    return wasKnown && !isAltered ? [markOf(path, fingerprint(after!))] : [];
  });
}

function datesAdded(home: Home, plans: PagePlan[]): WriteResult["dates"] {
  const dates = pageDates({}, plans.flatMap(({ added }) => added).join("\n"), now(home).toPlainDate().toString());
  return dates.length > 0 ? dates.slice(0, 20).map(({ day, text }) => ({ day, text })) : undefined;
}

/** Checks an answer, applies it, and marks exactly the material that its item showed as compiled. */
export async function compileWrite(home: Home, answer: CompileAnswer): Promise<WriteResult> {
  const { item, pages = [], lessons = [], tasks = [] } = answer;
  const redact = await loadRedactor(home, "store");
  const skipped = oneLine(await redact(answer.skip ?? "")) || undefined;
  if (skipped === undefined ? pages.length + lessons.length + tasks.length === 0 : pages.length + lessons.length > 0) {
    throw new UsageError(
      "Give either changes, in `pages`, `lessons` or `tasks`, or `skip` with why nothing is worth keeping.",
    );
  }
  return withKnowledgeLock(home, async () => {
    const progress = await readProgress(home);
    const lease = writableLease(home, item, progress);
    const resolve = linkResolver(pages.length > 0 ? [...linkableFiles(home), ...pages.map(({ path }) => path)] : []);
    const context = { home, lease, redact, resolve, progress, pageChanges: pages };
    const [pagePlans, lessonPlans, taskPlans] = await planAll(context, answer);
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
    const changes = [...[...pagePlans, ...lessonPlans, ...taskPlans].flatMap(({ changes }) => changes), {
      path: compileRecordPath(item),
      after: record,
    }];
    transact(home, [...changes, undoChange({ item, changes })]);
    endLease(home, item);
    if (lease.run) addToRun(home, lease.run.id, [...lease.run.marks, ...writtenMarks(lease, pagePlans)]);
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
      proposed: taskPlans.length > 0 ? taskPlans.map(({ proposal }) => proposal) : undefined,
      dates: lease.untrusted ? undefined : datesAdded(home, pagePlans),
      skipped,
      remaining: (await readProgress(home)).pending.length,
    };
  });
}
