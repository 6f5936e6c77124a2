import * as z from "zod";
import { now } from "../../home/identity.ts";
import { type Action, defineAction } from "../action.ts";
import type { Manuals } from "../manuals/manuals.ts";
import { type Notice, NOTICE_SKILLS } from "./notice.ts";

/** Far above the longest command that a host runs. */
const MAX_COMMAND_BYTES = 4 * 1024 * 1024;

function printNotices(notices: Notice[]): string {
  return notices.map(({ skill, text }) => `${text} Run the ${skill} skill.`).join("\n") || "No notices for today.";
}

/** The commands behind Claude Code's mod that no other part has. */
export const NOTICE_ACTIONS: Action[] = [
  defineAction({
    command: "notices list",
    description: "List what is due: an upgrade, then a sync.",
    input: z.object({}),
    effect: "read",
    run: async (_, { home }): Promise<Notice[]> => (await import("./notices.ts")).currentNotices(home, now(home)),
    print: printNotices,
  }),
  defineAction({
    command: "notices postpone",
    description: "Put a notice off until tomorrow, and list those that are left.",
    input: z.object({ notice: z.enum(NOTICE_SKILLS) }),
    positional: ["notice"],
    effect: "change",
    async run({ notice }, { home }): Promise<Notice[]> {
      const { currentNotices, postponeNotice } = await import("./notices.ts");
      postponeNotice(home, notice, now(home));
      return currentNotices(home, now(home));
    },
    print: printNotices,
  }),
  defineAction({
    command: "manuals",
    description: "Show the manuals of the repositories that hold some paths, as Claude Code attaches them.",
    input: z.object({
      paths: z.array(z.string()).default([]).describe("files or folders; by default this folder"),
      shell: z.boolean().optional().describe("take the paths from the shell command on standard input"),
      cwd: z.string().optional().describe("the folder that relative paths start from; by default this one"),
    }),
    positional: ["paths"],
    effect: "read",
    async run({ paths, shell, cwd }, { home, terminal }): Promise<Manuals> {
      const { findManuals } = await import("../manuals/manuals.ts");
      const command = shell ? await terminal.readInput(MAX_COMMAND_BYTES) : undefined;
      return findManuals(home, { paths, command, cwd });
    },
    print: ({ manuals }) =>
      manuals.map((manual) => "text" in manual ? manual.text : `${manual.path} is left out: ${manual.problem}`)
        .join("\n\n") || "No repository there has a CLAUDE.md or AGENTS.md.",
  }),
];
