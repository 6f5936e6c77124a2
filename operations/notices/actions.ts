import * as z from "zod";
import { now } from "../../home/identity.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import { type Notice, NOTICE_SKILLS } from "./notice.ts";

function printNotices(notices: Notice[]): string {
  return notices.map(({ skill, text }) => `${text} Run the ${skill} skill.`).join("\n") || "No notices for today.";
}

/** The commands that list and postpone notices. */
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
];
