import * as z from "zod";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { SaveResult } from "./save.ts";
import type { SyncResult } from "./sync.ts";

function savedLines({ commit, message, files, left_out, repaired }: SaveResult): string[] {
  return [
    ...repaired,
    commit ? `Saved ${counted(files, "file")} as ${commit.slice(0, 7)}: ${message}` : "Nothing new to save.",
    ...left_out.map(({ path, reason }) => `Left out ${path}: ${reason}.`),
  ];
}

function printSync({ outcome, saved, received, decided, pushed, conflicts, next }: SyncResult): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    ...savedLines(saved),
    ...section("Received:", received),
    ...section("Merged:", decided),
    ...section("Not merged:", conflicts),
    ...outcome === "synced" ? [pushed ? "Pushed." : "The remote has everything."] : [],
    ...next,
  ].join("\n");
}

const SYNC = {
  description: "Save the home, merge what its git remote has, and push.",
  effect: "change",
  isOpenWorld: true,
  repairsItself: true,
  print: printSync,
  exitCode: ({ outcome }: SyncResult): number => outcome === "offline" ? 1 : 0,
} as const;

/** The commands and tools that keep the home's history. */
export const HISTORY_ACTIONS: Action[] = [
  defineAction({
    command: "history save",
    tool: "history_save",
    description: "Commit the home to git, with a message that says what changed.",
    input: z.object({}),
    effect: "add",
    repairsItself: true,
    run: async (_, call) => await (await import("./save.ts")).saveHistory(call),
    print: (saved) => savedLines(saved).join("\n"),
    onServe: async (home) => await (await import("./repair/when_due.ts")).repairAtServerStart(home),
  }),
  // The command needs no pack, since a person who runs it has git's powers already.
  defineAction({
    ...SYNC,
    command: "history sync",
    input: z.object({
      keep_mine: z.boolean().default(false).describe(
        "turn down the waiting changes to the policy, the manual or skills",
      ),
    }),
    changesPolicy: true,
    run: async ({ keep_mine }, call) => await (await import("./sync.ts")).syncHistory(call, keep_mine),
  }),
  defineAction({
    ...SYNC,
    tool: "history_sync",
    pack: "history",
    asks: true,
    input: z.object({}),
    run: async (_, call) => await (await import("./sync.ts")).syncHistory(call),
  }),
];
