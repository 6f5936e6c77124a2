import * as z from "zod";
import { oneLine } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { Lesson } from "./read.ts";

const MAX_INPUT_BYTES = 64 * 1024;

/** The commands and tools for lessons. */
export const LESSON_ACTIONS: Action[] = [
  defineAction({
    command: "lesson",
    tool: "lesson",
    description: "Save a correction or preference of the user's. Every later session starts with it.",
    input: z.object({ text: z.string().optional().describe("one instruction that makes sense alone") }),
    positional: ["text"],
    joinsWords: true,
    effect: "add",
    alwaysLoad: true,
    async run({ text }, { home, terminal }): Promise<Lesson & { duplicate: boolean }> {
      const { addLesson } = await import("./write.ts");
      return addLesson(home, text ?? await terminal.readInput(MAX_INPUT_BYTES) ?? "");
    },
    print: ({ path, duplicate }) => `${duplicate ? "Already a lesson" : "Saved, for every later session"}: ${path}`,
  }),
  defineAction({
    command: "lessons list",
    description: "List the lessons in force, newest first.",
    input: z.object({}),
    effect: "read",
    run: async (_, { home }): Promise<Lesson[]> => (await import("./write.ts")).listLessons(home),
    print: (lessons) => lessons.map(({ id, text }) => `${id}\n  ${oneLine(text)}`).join("\n") || "No lessons yet.",
  }),
  defineAction({
    command: "lessons retire",
    tool: "lesson_retire",
    description: "Take a lesson out of force, when the user says so. Its file is kept.",
    input: z.object({
      id: z.string().describe("its file name"),
      reason: z.string().trim().min(1).max(500),
    }),
    positional: ["id", "reason"],
    joinsWords: true,
    effect: "change",
    async run({ id, reason }, { home }): Promise<Lesson> {
      return (await import("./write.ts")).retireLesson(home, id, reason);
    },
    print: ({ path, text }) => `Retired "${oneLine(text)}". It is kept in ${path}.`,
  }),
];
