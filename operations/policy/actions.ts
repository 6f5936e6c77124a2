import * as z from "zod";
import { ROLES } from "../../policy/roles.ts";
import { type Action, defineAction } from "../action.ts";

/** The commands that show what the policy leads to. */
export const POLICY_ACTIONS: Action[] = [
  defineAction({
    command: "policy flags",
    description: "Print the Deno flags that one of Kevin's roles runs under. Paths are relative to the home.",
    input: z.object({ role: z.enum(ROLES).describe("the role") }),
    positional: ["role"],
    effect: "read",
    async run({ role }, call): Promise<string[]> {
      const { deriveFlags } = await import("./flags.ts");
      return deriveFlags(role, role === "search" ? undefined : call.home.policy).flags;
    },
    print: (flags) => flags.join("\n"),
  }),
];
