import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { EditedPage } from "./edit.ts";

const text = z.string().max(100_000).optional();

/** The command that corrects a page. The agent corrects pages by compiling, so there is no tool. */
export const PAGE_ACTIONS: Action[] = [
  defineAction({
    command: "pages edit",
    description: "Correct a page or the memory index. The lines that it replaces are kept in the page's history.",
    input: z.object({
      path: z.string().max(1000).describe("its path or name"),
      old: text.describe("a phrase that is in it once"),
      new: text.describe("what takes that phrase's place"),
      text: text.describe("all of its text, below the frontmatter"),
      title: text.describe("a new title"),
      summary: text.describe("a new summary"),
    }),
    positional: ["path"],
    completes: { path: "file" },
    effect: "change",
    run: async ({ path, ...edit }, { home, version }): Promise<EditedPage> =>
      (await import("./edit.ts")).editPage(home, path, edit, version),
    print: ({ path, replaced }) => `Changed ${path}${replaced ? `, replacing ${counted(replaced, "line")}` : ""}.`,
  }),
];
