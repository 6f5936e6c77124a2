import * as z from "zod";
import { type Action, defineAction } from "../../policy/action.ts";
import type { ForgetResult } from "./forget.ts";

function print({ outcome, review, remains }: ForgetResult): string {
  if (outcome !== "forgotten") return "Nothing was forgotten.";
  return [
    "Forgotten. No capture or import will bring it back.",
    ...review.length > 0 ? ["Check these yourself:", ...review.map(({ path, why }) => `  ${path} ${why}.`)] : [],
    "Copies may remain in:",
    ...remains.map((place) => `  ${place}`),
  ].join("\n");
}

/**
 * Forgetting is a command and never a tool. It cannot be undone, and a string typed to the agent would be stored again
 * with that session.
 */
export const FORGET_ACTIONS: Action[] = [
  defineAction({
    command: "forget",
    description:
      "Remove a session, or a string read from standard input, from the whole home. It shows its plan first.",
    input: z.object({
      session: z.string().min(1).max(500).optional().describe("a session's id; without one, the string is asked for"),
      dry_run: z.boolean().default(false).describe("show the plan and remove nothing"),
    }),
    positional: ["session"],
    effect: "change",
    async run({ session, dry_run: isDryRun }, call): Promise<ForgetResult> {
      const { forgetString, forgetWholeSession } = await import("./forget.ts");
      return session === undefined ? forgetString(isDryRun, call) : forgetWholeSession(session, isDryRun, call);
    },
    print,
  }),
];
