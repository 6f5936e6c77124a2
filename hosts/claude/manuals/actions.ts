import * as z from "zod";
import { type Action, defineAction } from "../../../policy/action.ts";
import type { Manuals } from "./manuals.ts";

/** This limit is far above the longest command that a host runs. */
const MAX_COMMAND_BYTES = 4 * 1024 * 1024;

/** The command with which Claude Code's mod finds a repository's manual. */
export const MANUAL_ACTIONS: Action[] = [
  defineAction({
    command: "manuals",
    description: "Show the manuals of the repositories that hold some paths, as Claude Code attaches them.",
    input: z.object({
      paths: z.array(z.string()).default([]).describe("files or folders; by default this folder"),
      shell: z.boolean().optional().describe("take the paths from the shell command on standard input"),
      cwd: z.string().optional().describe("the folder that relative paths start from; by default this one"),
    }),
    positional: ["paths"],
    completes: { paths: "file", cwd: "folder" },
    effect: "read",
    async run({ paths, shell, cwd }, { home, terminal }): Promise<Manuals> {
      const { findManuals } = await import("./manuals.ts");
      const command = shell ? await terminal.readInput(MAX_COMMAND_BYTES) : undefined;
      return findManuals(home, { paths, command, cwd });
    },
    print: ({ manuals }) =>
      manuals.map((manual) => "text" in manual ? manual.text : `${manual.path} is left out: ${manual.problem}`)
        .join("\n\n") || "No repository there has a CLAUDE.md or AGENTS.md.",
  }),
];
