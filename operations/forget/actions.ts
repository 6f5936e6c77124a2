import * as z from "zod";
import { UsageError } from "../../home/error.ts";
import { counted } from "../../home/text.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { ForgetResult } from "./result.ts";

function print({ outcome, review, left, remains }: ForgetResult): string {
  if (outcome === "lifted") return "Lifted. The text is kept from now on.";
  if (outcome !== "forgotten") return "Nothing was forgotten, and no block was lifted.";
  return [
    `${
      left ? `Not all of it is gone: it stays in ${counted(left, "file")}` : "Forgotten"
    }. No capture or import will bring it back.`,
    ...review.length > 0 ? ["Check these yourself:", ...review.map(({ path, why }) => `  ${path} ${why}.`)] : [],
    "Copies may remain in:",
    ...remains.map((place) => `  ${place}`),
  ].join("\n");
}

/**
 * Forgetting is a command and never a tool. It cannot be undone, and a string typed to the agent would be stored again
 * with that session. What is blocked is the user's to decide, so the guard refuses the command too.
 */
export const FORGET_ACTIONS: Action[] = [
  defineAction({
    command: "forget",
    description: "Remove a session, a note or page, or a string read from standard input, from the whole home. " +
      "It shows its plan first.",
    input: z.object({
      session: z.string().min(1).max(1000).optional()
        .describe(
          "a session's id, or the path of a note, lesson, page or report; without one, the string is asked for",
        ),
      lift: z.boolean().default(false).describe("lift the block on a forgotten string, so that new text keeps it"),
      dry_run: z.boolean().default(false).describe("show the plan and remove nothing"),
    }),
    positional: ["session"],
    completes: { session: "file" },
    effect: "change",
    changesPolicy: true,
    async run({ session: name, lift: isLift, dry_run: isDryRun }, call): Promise<ForgetResult> {
      if (name === undefined) {
        const { forgetString, liftString } = await import("./forget_string.ts");
        return (isLift ? liftString : forgetString)(isDryRun, call);
      }
      if (isLift) {
        throw new UsageError("--lift takes no argument. The string is asked for, or read from standard input.");
      }
      return (await import("./forget_file.ts")).forgetNamed(name, isDryRun, call);
    },
    print,
  }),
];
