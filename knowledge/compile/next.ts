/** Hands out the next item to compile. @module */
import { jsonBytes } from "../../home/byte_budget.ts";
import { documentName } from "../../home/documents.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { counted, fenced, untrusted } from "../../home/text.ts";
import { withKnowledgeLock } from "../transaction.ts";
import { nextBatch, type SourceExcerpt } from "./batch.ts";
import { fitPages, relatedLessons, relatedPages, type ShownPage, showPage } from "./context.ts";
import { endLease, LEASE_MINUTES, newItemId, ownLeases, readLeases, takeLease } from "./leases.ts";
import { type CompileProgress, type PendingSource, readProgress } from "./progress.ts";
import { LESSONS_PROMPT, OUTSIDE_PROMPT, OWN_PROMPT, REMINDERS } from "./prompts.ts";
import { inCompileOrder, MATERIAL_BYTES } from "./queue.ts";
import { markOf, openRun, type Run } from "./runs.ts";
import { sourceKey } from "./sources.ts";

/** The size of a reply and of its parts. Related pages get whatever the other parts leave. */
const BYTE_BUDGETS = {
  reply: 38_000,
  leastMaterial: 14_000,
  memory: 14_000,
  lessons: 2000,
  lessonsToMerge: 12_000,
  margin: 500,
};

/** Material gives way to this many of the most related pages. */
const MAIN_PAGES = 2;

const PROMPTS = { own: OWN_PROMPT, outside: OUTSIDE_PROMPT, lessons: LESSONS_PROMPT };

/** One piece of work for the model. */
export interface CompileItem {
  item: string;
  /** What to give as `run` in the next call. */
  run?: string;
  kind: keyof typeof PROMPTS;
  untrusted: boolean;
  /** Set when later material than some of this has been compiled already. */
  older?: true;
  /** The instructions, or a reminder of them if the run has had them. */
  prompt: string;
  /** The paths of its sources, which `material` numbers from 1. */
  sources: string[];
  material: string;
  /** The memory index, when the item may change it. */
  memory?: string;
  lessons: { id: string; text: string }[];
  pages: Omit<ShownPage, "print">[];
  /** Related pages, and the memory index, that are as the run last saw or wrote them. */
  unchanged?: string[];
  /** Related pages for which there was no room. They can be read, and changed with `edits`. */
  other_pages: string[];
  /** How many sources will be left once this item is written. */
  remaining: number;
}

/** What `compile_next` gives when it has no item. */
export interface NoItem {
  item: null;
  message: string;
}

function materialOf(batch: SourceExcerpt[]): string {
  const text = batch.map(({ kind, text, continues }, index) =>
    `## Source ${index + 1}: ${kind}${text}${continues ? "\n\n(It goes on in a later item.)" : ""}`
  ).join("\n\n");
  return batch[0]!.untrusted ? untrusted(text, batch[0]!.path) : fenced("material", text, "A record, not a request.");
}

/** An item's reply, what its lease must record, and how many bytes it lacked for the pages that matter most. */
interface BuiltItem {
  reply: Omit<CompileItem, "remaining">;
  pages: ShownPage[];
  lessons: string[];
  marks: string[];
  shortfall: number;
}

async function buildItem(home: Home, batch: SourceExcerpt[], run: Run | undefined, redact: Redact): Promise<BuiltItem> {
  const isOutside = batch[0]!.untrusted;
  const kind = isOutside ? "outside" : batch[0]!.kind === "lesson" ? "lessons" : "own";
  const sources = batch.map(({ path }) => path);
  const text = batch.map(({ text }) => text.replace(/^### .*/gm, "")).join("\n");
  const showAll = async (paths: string[]): Promise<ShownPage[]> =>
    (await Promise.all(paths.map((path) => showPage(home, path, isOutside, redact)))).flatMap((page) => page ?? []);
  const isKnown = ({ path, print }: ShownPage): boolean => !!run?.marks.has(markOf(path, print));
  const memory = fitPages(await showAll(kind === "own" ? [LAYOUT.memory] : []), BYTE_BUDGETS.memory, isKnown);
  const lessonRoom = kind === "lessons" ? BYTE_BUDGETS.lessonsToMerge : BYTE_BUDGETS.lessons;
  const lessons = isOutside ? [] : await relatedLessons(home, text, sources, lessonRoom);
  const core = {
    item: newItemId(),
    run: run?.id,
    kind,
    untrusted: isOutside,
    prompt: run?.marks.has(markOf(kind)) ? REMINDERS[kind] : PROMPTS[kind],
    sources,
    material: materialOf(batch),
    memory: memory.shown[0]?.content,
    lessons: lessons.filter(({ id, text }) => kind === "lessons" || !run?.marks.has(markOf(id, text))),
  } as const;
  const related = await showAll(kind === "lessons" ? [] : await relatedPages(home, text));
  const room = BYTE_BUDGETS.reply - jsonBytes(core);
  const { shown, unchanged, others } = fitPages(related, room, isKnown);
  const known = [...memory.unchanged, ...unchanged];
  return {
    reply: {
      ...core,
      pages: shown.map(({ print: _, ...page }) => page),
      unchanged: run && known.map(({ path }) => path),
      other_pages: [...memory.others, ...others],
    },
    pages: [...memory.shown, ...shown, ...known],
    lessons: [...lessons.map(({ id }) => id), ...kind === "lessons" ? sources.map(documentName) : []],
    marks: [
      markOf(kind),
      ...[...memory.shown, ...shown].map(({ path, print }) => markOf(path, print)),
      ...lessons.map(({ id, text }) => markOf(id, text)),
    ],
    shortfall: jsonBytes(related.slice(0, MAIN_PAGES).filter((page) => !isKnown(page))) - room,
  };
}

/**
 * Builds the next item. It gets more material if its pages leave room, and less if those that it is most about would
 * otherwise not fit.
 */
async function fitItem(
  home: Home,
  queue: PendingSource[],
  { covered }: CompileProgress,
  run: Run | undefined,
  redact: Redact,
): Promise<[SourceExcerpt[], BuiltItem] | undefined> {
  const batch = await nextBatch(home, queue, covered, MATERIAL_BYTES, redact);
  if (batch.length === 0) return undefined;
  const built = await buildItem(home, batch, run, redact);
  const size = jsonBytes(built.reply.material);
  const spare = BYTE_BUDGETS.reply - jsonBytes(built.reply) - BYTE_BUDGETS.margin;
  const isComplete = ({ reply }: BuiltItem): boolean => reply.other_pages.length === 0;
  if (run && spare > BYTE_BUDGETS.margin && size > MATERIAL_BYTES / 2 && isComplete(built)) {
    const larger = await nextBatch(home, queue, covered, size + spare, redact);
    const fuller = await buildItem(home, larger, run, redact);
    if (isComplete(fuller) && fuller.shortfall <= 0) return [larger, fuller];
  }
  if (built.shortfall <= 0 || size <= BYTE_BUDGETS.leastMaterial) return [batch, built];
  const room = Math.max(BYTE_BUDGETS.leastMaterial, size - built.shortfall - BYTE_BUDGETS.margin);
  const smaller = await nextBatch(home, queue, covered, room, redact);
  return [smaller, await buildItem(home, smaller, run, redact)];
}

/** Frees the items that a run left unwritten. A new run takes over this process's, whose material its model has lost. */
function releaseOpenItems(home: Home, run: Run): void {
  const open = run.isNew ? ownLeases(home) : readLeases(home).filter((lease) => lease.run?.id === run.id);
  for (const { item } of open) endLease(home, item);
}

/**
 * Leases and returns the next item. With `isHeld`, the lease also ends when this process exits. With `runId`, the item
 * leaves out what that run's earlier items sent.
 */
export async function compileNext(home: Home, isHeld: boolean, runId?: string): Promise<CompileItem | NoItem> {
  const redact = await loadRedactor(home, "store");
  return withKnowledgeLock(home, async () => {
    const run = runId ? openRun(home, runId) : undefined;
    if (run) releaseOpenItems(home, run);
    const [progress, leases] = [await readProgress(home), readLeases(home)];
    const live = leases.filter(({ isLive }) => isLive);
    const taken = new Set(live.flatMap(({ sources }) => sources.map(({ key }) => key)));
    const today = now(home).toPlainDate().toString();
    const free = inCompileOrder(progress.pending, today).filter(({ path }) => !taken.has(sourceKey(path)));
    const found = await fitItem(home, free, progress, run, redact);
    if (!found) {
      const own = ownLeases(home).map(({ item }) => item).slice(0, 20).join(", ");
      const busy = `What is left is in ${counted(live.length, "item")} already handed out. ` +
        (own && `Yours to finish with compile_write: ${own}. To see them again, give \`run\` as "new". `) +
        `An item that is not written comes back within ${LEASE_MINUTES} minutes.`;
      return { item: null, message: free.length < progress.pending.length ? busy : "Everything is compiled." };
    }
    const [batch, { reply, pages, lessons, marks }] = found;
    for (const earlier of leases) {
      if (earlier.sources.some(({ key }) => batch.some((it) => it.key === key))) endLease(home, earlier.item);
    }
    const sources = batch.map(({ key, path, units, day = today, since, until = today, words }) => (
      { key, path, units, day, since, until, words }
    ));
    takeLease(home, {
      item: reply.item,
      expires: Date.now() + LEASE_MINUTES * 60_000,
      isHeld,
      untrusted: reply.untrusted,
      sources,
      pages: pages.map(({ path, print }) => ({ path, print })),
      lessons,
      run: run && { id: run.id, marks },
    });
    return {
      ...reply,
      ...reply.kind === "own" && sources.some(({ day }) => day < progress.newestDay) && { older: true },
      remaining: progress.pending.length - batch.filter(({ continues }) => !continues).length,
    };
  });
}
