import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { PartialList } from "../../tasks/views/partial_list.ts";
import type { CompileItem, NoItem } from "./next.ts";
import type { Proposal } from "./proposals.ts";
import type { SkipResult } from "./skip.ts";
import type { CompileStatus } from "./status.ts";
import type { UndoResult } from "./undo.ts";
import type { WriteResult } from "./write.ts";

const PAGE_CHANGE = z.strictObject({
  path: z.string().max(300).describe("such as knowledge/concepts/basil.md"),
  content: z.string().max(100_000).optional().describe("the whole page, with frontmatter; or give edits"),
  edits: z.array(z.strictObject({ old: z.string(), new: z.string().max(100_000) })).max(100).optional(),
  summary: z.string().max(1000).optional(),
  sources: z.array(z.int()).optional().describe("numbers of the sources used"),
});

const LESSON_CHANGE = z.strictObject({
  text: z.string(),
  quote: z.string().optional().describe("the user's words in the material"),
  replaces: z.array(z.string()).optional().describe("lesson ids"),
});

type Status = CompileStatus & { proposed?: PartialList<Proposal> };

function proposalLine({ id, title, due }: Proposal): string {
  return `Proposed task ${id}: ${title}${due ? `, due ${due}` : ""}`;
}

function printStatus({ pending, estimate, oldest, leased, compiled, pages, proposed }: Status): string {
  const { sessions, notes, lessons } = pending;
  const waiting = `${counted(sessions, "session")}, ${counted(notes, "note")} and ${counted(lessons, "lesson")}`;
  return [
    pending.total === 0 ? "Nothing to compile." : `To compile: ${waiting}${oldest ? `, from ${oldest} on` : ""}.`,
    pending.total > 0 &&
    `That is about ${counted(estimate.rounds, "round")} and ${estimate.tokens.toLocaleString("en")} tokens.`,
    `So far: ${counted(compiled, "item")} compiled, ${counted(pages, "page")}.`,
    leased > 0 && `In progress: ${counted(leased, "item")}.`,
    pending.total > 0 && "Run the knowledge-compile skill in a session.",
    estimate.rounds > 20 && "To leave out old material: kevin compile skip --before DAY",
    ...proposed?.shown.map(proposalLine) ?? [],
  ].filter(Boolean).join("\n");
}

function printItem(next: CompileItem | NoItem): string {
  if (next.item === null) return next.message;
  return [
    `Item ${next.item}${next.run ? ` of ${next.run}` : ""}${next.older ? " (older)" : ""}`,
    next.prompt,
    next.material,
    ...next.memory === undefined ? [] : [`== memory\n${next.memory}`],
    ...next.lessons.map(({ id, text }) => `== lesson ${id}\n${text}`),
    ...next.pages.map(({ path, content }) => `== ${path}\n${content}`),
    ...next.unchanged?.map((path) => `== ${path} (unchanged)`) ?? [],
    ...next.other_pages.map((path) => `== ${path} (not shown)`),
  ].join("\n\n");
}

function printWriteResult({ pages, lessons, proposed = [], skipped, remaining }: WriteResult): string {
  return [
    ...pages.map(({ path, created, replaced }) =>
      `${created ? "Made" : "Changed"} ${path}${replaced ? `, replacing ${counted(replaced, "line")}` : ""}`
    ),
    ...lessons.flatMap(({ text, replaced }) => [`Lesson: ${text}`, ...replaced.map((old) => `  replaces: ${old}`)]),
    ...proposed.map(proposalLine),
    ...skipped ? [`Skipped: ${skipped}`] : [],
    `${counted(remaining, "source")} left.`,
  ].join("\n");
}

function printSkipResult({ before, skipped = 0, item, dropped, remaining }: SkipResult): string {
  return [
    before && `Skipped what ${counted(skipped, "source")} had before ${before}. Recall still finds it.`,
    item && `To take that back: kevin compile undo ${item}`,
    dropped !== undefined && `Dropped ${counted(dropped, "proposed task")}.`,
    `${counted(remaining, "source")} left.`,
  ].filter(Boolean).join("\n");
}

/** The commands and tools of the compile loop. */
export const COMPILE_ACTIONS: Action[] = [
  defineAction({
    command: "compile status",
    tool: "compile_status",
    description: "Count what is not yet compiled into pages, and estimate its cost.",
    input: z.object({}),
    effect: "read",
    async run(_, { home }): Promise<Status> {
      await (await import("../recover.ts")).recoverKnowledge(home);
      const status = await (await import("./status.ts")).compileStatus(home);
      return { ...status, proposed: await (await import("./proposals.ts")).openProposals(home) };
    },
    print: printStatus,
    onServe: async (home) => (await import("../recover.ts")).recoverKnowledge(home),
  }),
  defineAction({
    command: "compile next",
    tool: "compile_next",
    description: "Lease the next item to compile. Follow its prompt; `item` is null when none is left.",
    input: z.object({ run: z.string().max(40).optional().describe("new, or the last reply's") }),
    effect: "add",
    async run({ run }, { home, caller }): Promise<CompileItem | NoItem> {
      return (await import("./next.ts")).compileNext(home, caller === "agent", run);
    },
    print: printItem,
  }),
  defineAction({
    command: "compile write",
    tool: "compile_write",
    description: "Finish an item from compile_next. Applies all of its changes or none.",
    input: z.object({
      item: z.string(),
      pages: z.array(PAGE_CHANGE).max(30).optional(),
      lessons: z.array(LESSON_CHANGE).max(40).optional(),
      tasks: z.array(z.strictObject({ title: z.string().max(500), due: z.string().max(100).optional() })).max(10)
        .optional(),
      skip: z.string().max(1000).optional().describe("why nothing is worth keeping"),
    }),
    positional: ["item"],
    effect: "change",
    run: async (answer, { home }): Promise<WriteResult> => (await import("./write.ts")).compileWrite(home, answer),
    print: printWriteResult,
  }),
  defineAction({
    command: "compile skip",
    tool: "compile_skip",
    description: "Pass over all material before a day, or drop proposed tasks.",
    input: z.object({
      before: z.string().max(100).optional().describe("a day"),
      proposals: z.array(z.string()).optional().describe("ids"),
    }),
    effect: "change",
    run: async (input, { home }): Promise<SkipResult> => (await import("./skip.ts")).compileSkip(home, input),
    print: printSkipResult,
  }),
  defineAction({
    command: "compile undo",
    description: "Revert a compiled item, so that its material is pending again.",
    input: z.object({ item: z.string().optional().describe("its id; by default the last one written here") }),
    positional: ["item"],
    effect: "change",
    run: async ({ item }, { home }): Promise<UndoResult> => (await import("./undo.ts")).compileUndo(home, item),
    print: ({ item, restored }) => [`Undid ${item}.`, ...restored.map((path) => `  ${path}`)].join("\n"),
  }),
];
