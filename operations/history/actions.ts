import * as z from "zod";
import { bareHome, type Home } from "../../home/home.ts";
import { counted } from "../../home/text.ts";
import { type Action, type Call, defineAction } from "../../policy/action.ts";
import type { SaveResult } from "./save.ts";

/** Deny rules bind the agent. A person who saves the home means all of it. */
function homeFor({ caller, home }: Call): Home {
  return caller === "person" ? bareHome(home.root) : home;
}

function savedLines({ commit, message, files, left_out }: SaveResult): string[] {
  return [
    commit ? `Saved ${counted(files, "file")} as ${commit.slice(0, 7)}: ${message}` : "Nothing new to save.",
    ...left_out.map(({ path, reason }) => `Left out ${path}: ${reason}.`),
  ];
}

/** The commands and tools that keep the home's history. */
export const HISTORY_ACTIONS: Action[] = [
  defineAction({
    command: "history save",
    tool: "history_save",
    description: "Commit the home to git, with a message that says what changed.",
    input: z.object({}),
    effect: "add",
    run: async (_, call) => await (await import("./save.ts")).saveHistory(homeFor(call)),
    print: (saved) => savedLines(saved).join("\n"),
  }),
];
