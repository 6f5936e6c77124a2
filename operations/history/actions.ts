import * as z from "zod";
import { bareHome } from "../../home/home.ts";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { LogDay } from "./log.ts";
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

function printLog({ days }: { days: LogDay[] }): string {
  const lines = (
    { text, learned, replaced }: LogDay["entries"][number],
  ): string[] => [
    `  ${text}`,
    ...learned.map((fact) => `    learned: ${fact}`),
    ...replaced.map((fact) => `    replaced: ${fact}`),
  ];
  return days.map(({ day, entries }) => [day, ...entries.flatMap(lines)].join("\n")).join("\n\n") ||
    "Nothing is saved yet. Run `kevin history save`.";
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
  defineAction({
    command: "history log",
    description: "Show what the agent learned and changed, by day.",
    input: z.object({ days: z.number().int().min(1).default(7).describe("how many days with saved work to show") }),
    effect: "read",
    run: async ({ days }, { home }) => ({ days: await (await import("./log.ts")).readLog(home, days) }),
    print: printLog,
  }),
  defineAction({
    command: "history merge-file",
    description: "Merge two versions of a file. Git runs this during a pull.",
    input: z.object({
      base: z.string().describe("the file with the common version"),
      ours: z.string().describe("the file with one side's version, which the result replaces"),
      theirs: z.string().describe("the file with the other side's version"),
      path: z.string().describe("the merged file's path in the home"),
    }),
    positional: ["base", "ours", "theirs", "path"],
    completes: { base: "file", ours: "file", theirs: "file", path: "file" },
    effect: "change",
    repairsItself: true,
    async run({ base, ours, theirs, path }, call): Promise<{ merged: boolean }> {
      // The settings may be among the files in conflict, so the home is opened without them.
      const home = bareHome(call.root ?? call.home.root);
      return { merged: await (await import("./driver.ts")).runDriver(home, path, [base, ours, theirs]) };
    },
    print: () => "",
    exitCode: ({ merged }) => merged ? 0 : 1,
  }),
  defineAction({
    command: "history repair",
    description: "Renumber colliding tasks, forget again and merge conflict copies. Git runs this after a pull.",
    input: z.object({ after_pull: z.boolean().default(false).describe("for git's hook: also commit the repair") }),
    effect: "change",
    repairsItself: true,
    async run({ after_pull }, { home }): Promise<{ repaired: string[] }> {
      if (!after_pull) return { repaired: await (await import("./repair/repair.ts")).repairHome(home) };
      // Otherwise Claude Code's next launch could start an MCP server that the pull brought.
      await (await import("../../setup/other_homes.ts")).tightenHome(home.root);
      return { repaired: await (await import("./save.ts")).repairAfterPull(home) };
    },
    print: ({ repaired }) => repaired.join("\n"),
  }),
];
