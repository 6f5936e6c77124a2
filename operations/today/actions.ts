import * as z from "zod";
import { now } from "../../home/identity.ts";
import { counted, oneLine } from "../../home/text.ts";
import type { UpcomingDate } from "../../knowledge/dates/upcoming.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import { printDay } from "../../tasks/views/print.ts";
import type { Today } from "./today.ts";

function dateLine({ in_days, text, title }: UpcomingDate): string {
  const when = ["today", "tomorrow"][in_days] ?? `in ${counted(in_days, "day")}`;
  return oneLine(`${when}: ${title && !text.includes(title) ? `${title}: ` : ""}${text}`);
}

function printToday(today: Today): string {
  if (!("dates" in today)) {
    return today.sessions.shown.map(({ ended, asked }) => `${ended.replace("T", " ")}  ${asked}`).join("\n");
  }
  return printDay(today, [{ heading: "Coming up", total: today.dates.total, lines: today.dates.shown.map(dateLine) }]);
}

/** The view of a day, which joins tasks, sessions and the dates on pages. */
export const TODAY_ACTIONS: Action[] = [
  defineAction({
    command: "today",
    tool: "today",
    description: "Show the day: what is due, coming up, blocked, next and done.",
    input: z.object({
      view: z.enum(["day", "morning", "evening", "week"]).optional(),
      offset: z.int().min(0).optional().describe("for more sessions"),
    }),
    effect: "read",
    run: async ({ view = "day", offset = 0 }, { home }): Promise<Today> =>
      (await import("./today.ts")).readToday(home, view, now(home), offset),
    print: printToday,
  }),
];
