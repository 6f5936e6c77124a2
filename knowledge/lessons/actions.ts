import * as z from "zod";
import { UsageError } from "../../home/error.ts";
import { oneLine } from "../../home/text.ts";
import { type Action, type Call, defineAction } from "../../policy/action.ts";
import type { Lesson } from "./read.ts";
import type { LessonPage } from "./review.ts";
import type { MergedLessons, SavedLesson } from "./write.ts";

const MAX_INPUT_BYTES = 64 * 1024;

/** Stands for the project of the linked folder that the call comes from. */
const HERE = ".";

const id = z.string().describe("its id");

function projectMeant(typed: string | undefined, call: Call): string | undefined {
  if (typed !== HERE) return typed || undefined;
  if (call.project) return call.project;
  throw new UsageError("This is not a linked folder, so give the project's name.");
}

function printSaved({ path, short_id, pinned, project, duplicate, similar, unknown_project }: SavedLesson): string {
  const saved = `Saved${pinned ? " and pinned" : ""}, for every later session${project ? ` in ${project}` : ""}`;
  return [
    `${duplicate ? `Already a lesson${pinned ? ", and pinned" : ""}` : saved}: ${path}`,
    `Its id is ${short_id}.`,
    ...unknown_project
      ? [`No project is named ${project} yet. It applies in a folder that is linked under that name.`]
      : [],
    ...similar.length > 0 ? ["Similar lessons are in force. Retire any that no longer holds:"] : [],
    ...similar.map(({ id, text }) => `  ${id}  ${text}`),
  ].join("\n");
}

function printListed({ id, short_id, pinned, project, text }: Lesson): string {
  return `${[short_id, id, pinned && "pinned", project && `for ${project}`].filter(Boolean).join("  ")}\n  ${
    oneLine(text)
  }`;
}

function printPin({ pinned, text }: Lesson): string {
  return `${pinned ? "Pinned" : "Unpinned"} "${oneLine(text)}".`;
}

/** The commands and tools for lessons. */
export const LESSON_ACTIONS: Action[] = [
  defineAction({
    command: "lesson",
    tool: "lesson",
    description:
      "Save a correction or preference of the user's, for later sessions. Retire any `similar` one that it contradicts.",
    input: z.object({
      text: z.string().optional().describe("one instruction that makes sense alone"),
      pin: z.boolean().optional().describe("for a rule that must never drop out"),
      project: z.string().optional().describe(`the only project it is for; ${HERE} is this folder's`),
    }),
    positional: ["text"],
    joinsWords: true,
    impliedValues: { project: HERE },
    effect: "add",
    alwaysLoad: true,
    async run({ text, pin, project }, call): Promise<SavedLesson> {
      text ??= await call.terminal.readInput(MAX_INPUT_BYTES);
      // In `kevin lesson --project "Never use tabs"`, the option has taken the text as its value.
      if (!text && project?.includes(" ") && call.project) [text, project] = [project, HERE];
      return (await import("./write.ts")).addLesson(call.home, text ?? "", {
        pin,
        project: projectMeant(project, call),
      });
    },
    print: printSaved,
  }),
  defineAction({
    command: "lessons list",
    description: "List the lessons in force, newest first.",
    input: z.object({
      pinned: z.boolean().optional().describe("only the pinned ones"),
      project: z.string().optional().describe("only this project's own"),
    }),
    impliedValues: { project: HERE },
    effect: "read",
    run: async ({ pinned, project }, call): Promise<Lesson[]> =>
      (await import("./write.ts")).listLessons(call.home, { pinned, project: projectMeant(project, call) }),
    print: (lessons) => lessons.map(printListed).join("\n") || "No lessons yet.",
  }),
  defineAction({
    tool: "lesson_list",
    description: "List the lessons in force. Pass `next` as `offset` for more.",
    input: z.object({ offset: z.int().min(0).optional() }),
    effect: "read",
    run: async ({ offset = 0 }, { home }): Promise<LessonPage> =>
      (await import("./review.ts")).lessonPage(home, offset),
    print: ({ total }) => `${total}`,
  }),
  defineAction({
    command: "lessons merge",
    tool: "lesson_merge",
    description: "Put one lesson in the place of one or more, which are retired. It keeps their pin and project.",
    input: z.object({ ids: z.array(z.string()).min(1).max(50), text: z.string() }),
    positional: ["text"],
    joinsWords: true,
    effect: "change",
    run: async ({ ids, text }, { home, version }): Promise<MergedLessons> =>
      (await import("./write.ts")).mergeLessons(home, ids, text, version),
    print: ({ short_id, text, retired }) =>
      `In force as ${short_id}: "${oneLine(text)}".${retired.length > 0 ? ` Retired: ${retired.join(", ")}.` : ""}`,
  }),
  defineAction({
    command: "lessons pin",
    tool: "lesson_pin",
    description: "Keep a saved lesson in every session.",
    input: z.object({ id, undo: z.boolean().optional().describe("unpin it") }),
    positional: ["id"],
    effect: "change",
    run: async ({ id, undo }, { home }): Promise<Lesson> => (await import("./write.ts")).pinLesson(home, id, !undo),
    print: printPin,
  }),
  defineAction({
    command: "lessons unpin",
    description: "Let newer lessons take a pinned one's place again.",
    input: z.object({ id }),
    positional: ["id"],
    effect: "change",
    run: async ({ id }, { home }): Promise<Lesson> => (await import("./write.ts")).pinLesson(home, id, false),
    print: printPin,
  }),
  defineAction({
    command: "lessons retire",
    tool: "lesson_retire",
    description: "Take a lesson out of force, when the user says so. Its file is kept.",
    input: z.object({ id, reason: z.string().trim().min(1).max(500) }),
    positional: ["id", "reason"],
    joinsWords: true,
    effect: "change",
    async run({ id, reason }, { home }): Promise<Lesson> {
      return (await import("./write.ts")).retireLesson(home, id, reason);
    },
    print: ({ path, text }) => `Retired "${oneLine(text)}". It is kept in ${path}.`,
  }),
];
