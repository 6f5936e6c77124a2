import * as z from "zod";
import { type Action, defineAction } from "../../policy/action.ts";
import type { SavedNote } from "./notes.ts";

/** The command and tool that store a note. */
export const CAPTURE_ACTIONS: Action[] = [
  defineAction({
    command: "capture",
    tool: "capture",
    description: "Save a fact, decision or reference as a note that recall finds at once. " +
      "Only the command, in a terminal, also takes standard input, a file or a URL.",
    input: z.object({
      text: z.string().optional().describe("the note, in words that make sense alone"),
      title: z.string().max(2000).optional().describe("a few words to name it"),
      untrusted: z.boolean().optional().describe("it is from the web, an email or anyone but the user"),
      file: z.string().optional().describe("a text or HTML file; a path as the only argument does the same"),
      url: z.string().optional().describe("a web page, kept as its article; so does a URL as the only argument"),
      own: z.boolean().optional().describe("you wrote the file, so it is not outside text"),
    }),
    personOnly: ["file", "url", "own"],
    positional: ["text"],
    completes: { text: "file", file: "file" },
    joinsWords: true,
    effect: "add",
    alwaysLoad: true,
    run: async (input, call): Promise<SavedNote> => (await import("./capture.ts")).captureNote(input, call),
    print: ({ path, duplicate, untrusted }) =>
      `${duplicate ? "Already saved" : "Saved"}${untrusted ? " as outside text" : ""}: ${path}`,
  }),
];
