import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { CompileItem, NoItem } from "./next.ts";
import type { CompileStatus } from "./status.ts";
import type { UndoResult } from "./undo.ts";
import type { WriteResult } from "./write.ts";

const PAGE_CHANGE = z.strictObject({
  path: z.string().max(300).describe("such as knowledge/concepts/basil.md"),
  content: z.string().max(100_000).optional().describe("the whole page, with frontmatter; or give edits"),
  edits: z.array(z.strictObject({ old: z.string(), new: z.string().max(100_000) })).max(100).optional(),
  sources: z.array(z.int()).optional().describe("numbers of the sources used"),
});

const LESSON_CHANGE = z.strictObject({
  text: z.string(),
  quote: z.string().optional().describe("the user's words in the material"),
  replaces: z.array(z.string()).optional().describe("lesson ids"),
});

function printStatus({ pending, oldest, leased, compiled, pages }: CompileStatus): string {
  const { sessions, notes, lessons } = pending;
  const waiting = `${counted(sessions, "session")}, ${counted(notes, "note")} and ${counted(lessons, "lesson")}`;
  return [
    pending.total === 0 ? "Nothing to compile." : `To compile: ${waiting}${oldest ? `, from ${oldest} on` : ""}.`,
    `So far: ${counted(compiled, "item")} compiled, ${counted(pages, "page")}.`,
    leased > 0 && `In progress: ${counted(leased, "item")}.`,
    pending.total > 0 && "Run the knowledge-compile skill in a session.",
  ].filter(Boolean).join("\n");
}

function printItem(next: CompileItem | NoItem): string {
  if (next.item === null) return next.message;
  return [
    `Item ${next.item}`,
    next.prompt,
    next.material,
    ...next.memory === undefined ? [] : [`== memory\n${next.memory}`],
    ...next.lessons.map(({ id, text }) => `== lesson ${id}\n${text}`),
    ...next.pages.map(({ path, content }) => `== ${path}\n${content}`),
    ...next.other_pages.map((path) => `== ${path} (not shown)`),
  ].join("\n\n");
}

function printWriteResult({ pages, lessons, skipped, remaining }: WriteResult): string {
  return [
    ...pages.map(({ path, created, replaced }) =>
      `${created ? "Made" : "Changed"} ${path}${replaced ? `, replacing ${counted(replaced, "line")}` : ""}`
    ),
    ...lessons.flatMap(({ text, replaced }) => [`Lesson: ${text}`, ...replaced.map((old) => `  replaces: ${old}`)]),
    ...skipped ? [`Skipped: ${skipped}`] : [],
    `${counted(remaining, "source")} left.`,
  ].join("\n");
}

/** The commands and tools of the compile loop. */
export const COMPILE_ACTIONS: Action[] = [
  defineAction({
    command: "compile status",
    tool: "compile_status",
    description: "Count the sessions, notes and lessons not yet compiled into pages.",
    input: z.object({}),
    effect: "read",
    async run(_, { home }): Promise<CompileStatus> {
      await (await import("../recover.ts")).recoverKnowledge(home);
      return (await import("./status.ts")).compileStatus(home);
    },
    print: printStatus,
    onServe: async (home) => (await import("../recover.ts")).recoverKnowledge(home),
  }),
  defineAction({
    command: "compile next",
    tool: "compile_next",
    description: "Lease the next item to compile. Follow its prompt; `item` is null when none is left.",
    input: z.object({}),
    effect: "add",
    async run(_, { home, caller }): Promise<CompileItem | NoItem> {
      return (await import("./next.ts")).compileNext(home, caller === "agent");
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
      skip: z.string().max(1000).optional().describe("why nothing is worth keeping"),
    }),
    positional: ["item"],
    effect: "change",
    run: async (answer, { home }): Promise<WriteResult> => (await import("./write.ts")).compileWrite(home, answer),
    print: printWriteResult,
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
