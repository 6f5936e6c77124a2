/** Hands out the next item to compile. @module */
import { jsonBytes } from "../../home/byte_budget.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { counted, fenced, untrusted } from "../../home/text.ts";
import { stem } from "../raw_names.ts";
import { withKnowledgeLock } from "../transaction.ts";
import { nextBatch, type SourceExcerpt } from "./batch.ts";
import { fitPages, relatedLessons, relatedPages, type ShownPage, showPage } from "./context.ts";
import { endLease, LEASE_MINUTES, newItemId, ownLeases, readLeases, takeLease } from "./leases.ts";
import { readProgress } from "./progress.ts";
import { LESSONS_PROMPT, OUTSIDE_PROMPT, OWN_PROMPT } from "./prompts.ts";
import { sourceKey } from "./sources.ts";

/** The size of a reply and of its parts. Related pages get whatever the other parts leave. */
const BYTE_BUDGETS = { reply: 38_000, material: 16_000, memory: 14_000, lessons: 2000, lessonsToMerge: 12_000 };

const PROMPTS = { own: OWN_PROMPT, outside: OUTSIDE_PROMPT, lessons: LESSONS_PROMPT };

/** One piece of work for the model. */
export interface CompileItem {
  item: string;
  kind: keyof typeof PROMPTS;
  untrusted: boolean;
  prompt: string;
  /** The paths of its sources, which `material` numbers from 1. */
  sources: string[];
  material: string;
  /** The memory index, when the item may change it. */
  memory?: string;
  lessons: { id: string; text: string }[];
  pages: Omit<ShownPage, "print">[];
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

async function buildItem(
  home: Home,
  batch: SourceExcerpt[],
  redact: Redact,
): Promise<[Omit<CompileItem, "remaining">, ShownPage[]]> {
  const isOutside = batch[0]!.untrusted;
  const kind = isOutside ? "outside" : batch[0]!.kind === "lesson" ? "lessons" : "own";
  const sources = batch.map(({ path }) => path);
  const text = batch.map(({ text }) => text.replace(/^### .*/gm, "")).join("\n");
  const show = (path: string): Promise<ShownPage | undefined> => showPage(home, path, isOutside, redact);
  const memory = await fitPages(kind === "own" ? [LAYOUT.memory] : [], BYTE_BUDGETS.memory, show);
  const lessonRoom = kind === "lessons" ? BYTE_BUDGETS.lessonsToMerge : BYTE_BUDGETS.lessons;
  const core = {
    item: newItemId(),
    kind,
    untrusted: isOutside,
    prompt: PROMPTS[kind],
    sources,
    material: materialOf(batch),
    memory: memory.shown[0]?.content,
    lessons: isOutside ? [] : await relatedLessons(home, text, sources, lessonRoom),
  } as const;
  const related = kind === "lessons" ? [] : await relatedPages(home, text);
  const { shown, others } = await fitPages(related, BYTE_BUDGETS.reply - jsonBytes(core), show);
  const pages = shown.map(({ print: _, ...page }) => page);
  return [{ ...core, pages, other_pages: [...memory.others, ...others] }, [...memory.shown, ...shown]];
}

/** Leases and returns the next item. With `isHeld`, the lease also ends when this process exits. */
export async function compileNext(home: Home, isHeld: boolean): Promise<CompileItem | NoItem> {
  const redact = await loadRedactor(home, "store");
  return withKnowledgeLock(home, async () => {
    const [progress, leases] = [await readProgress(home), readLeases(home)];
    const live = leases.filter(({ isLive }) => isLive);
    const taken = new Set(live.flatMap(({ sources }) => sources.map(({ key }) => key)));
    const free = progress.pending.filter(({ path }) => !taken.has(sourceKey(path)));
    const batch = await nextBatch(home, { ...progress, pending: free }, BYTE_BUDGETS.material, redact);
    if (batch.length === 0) {
      const own = ownLeases(home).map(({ item }) => item).slice(0, 20).join(", ");
      const busy = `What is left is in ${counted(live.length, "item")} already handed out. ` +
        (own && `Yours to finish with compile_write: ${own}. `) +
        `An item that is not written comes back within ${LEASE_MINUTES} minutes.`;
      return { item: null, message: free.length < progress.pending.length ? busy : "Everything is compiled." };
    }
    const [item, pages] = await buildItem(home, batch, redact);
    for (const earlier of leases) {
      if (earlier.sources.some(({ key }) => batch.some((it) => it.key === key))) endLease(home, earlier.item);
    }
    const today = now(home).toPlainDate().toString();
    takeLease(home, {
      item: item.item,
      expires: Date.now() + LEASE_MINUTES * 60_000,
      isHeld,
      untrusted: item.untrusted,
      sources: batch.map(({ key, path, units, day = today, words }) => ({ key, path, units, day, words })),
      pages: pages.map(({ path, print }) => ({ path, print })),
      lessons: [...item.lessons.map(({ id }) => id), ...item.kind === "lessons" ? item.sources.map(stem) : []],
    });
    return { ...item, remaining: progress.pending.length - batch.filter(({ continues }) => !continues).length };
  });
}
