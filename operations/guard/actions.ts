import * as z from "zod";
import { HOST_NAMES } from "../../hosts/mod.ts";
import { type Action, defineAction } from "../../policy/action.ts";

/** The `policy check` command. */
export const GUARD_ACTIONS: Action[] = [
  defineAction({
    command: "policy check",
    description: "Say what the guard would do with a shell command, and why. The command is not run.",
    input: z.object({
      command: z.string().describe("the shell command, in quotes"),
      host: z.enum(HOST_NAMES).default(HOST_NAMES[0]).describe(`the host to answer for; ${HOST_NAMES[0]} by default`),
      cwd: z.string().optional().describe("the folder it runs in; by default this one, or the home's root if outside"),
    }),
    positional: ["command"],
    completes: { cwd: "folder" },
    effect: "read",
    async run(input, call): Promise<{ decision: string; reason: string }> {
      const { checkCommand } = await import("./check.ts");
      return checkCommand(input, call);
    },
    print: ({ decision, reason }) => `${decision}: ${reason}`,
  }),
];
