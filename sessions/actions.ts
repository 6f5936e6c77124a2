import * as z from "zod";
import { HOST_NAMES } from "../hosts/mod.ts";
import { type Action, defineAction } from "../policy/action.ts";
import type { SessionHeader } from "./session.ts";
import type { SessionPage, ShownSession } from "./show.ts";

const toMinute = (time: string): string => time.slice(0, 16).replace("T", " ");

function printSession({ id, host, title, path, turns }: ShownSession): string {
  const printed = turns.map(({ role, time, text, undone, work = [] }) => {
    const heading = `${role === "user" ? "User" : "Assistant"}, ${toMinute(time)}${undone ? " (undone)" : ""}`;
    return [heading, text, ...work.map((line) => `Work: ${line}`)].join("\n");
  });
  return [`Session ${id} (${host})${title ? `: ${title}` : ""}\n${path}`, ...printed].join("\n\n");
}

const id = z.string().min(1).max(500).describe("the session's id, or its start");

/** The commands and tools for sessions. */
export const SESSION_ACTIONS: Action[] = [
  defineAction({
    command: "sessions list",
    description: "List the stored sessions, newest first.",
    input: z.object({
      host: z.enum(HOST_NAMES).optional().describe("only this host's"),
      limit: z.number().int().min(1).optional().describe("only the newest so many"),
    }),
    effect: "read",
    async run({ host, limit }, { home }): Promise<Omit<SessionHeader, "cwd">[]> {
      const { listSessions } = await import("./read.ts");
      return listSessions(home).filter((session) => !host || session.host === host).slice(0, limit)
        .map(({ id, host, started, path }) => ({ id, host, started, path }));
    },
    print: (sessions) =>
      sessions.map(({ id, host, started }) => `${toMinute(started)}  ${host.padEnd(6)}  ${id}`).join("\n") ||
      "No sessions yet. `kevin import` brings in past ones.",
  }),
  defineAction({
    command: "sessions show",
    description: "Print a stored session.",
    input: z.object({ id }),
    positional: ["id"],
    effect: "read",
    run: async ({ id }, { home }): Promise<ShownSession> => (await import("./show.ts")).showSession(home, id),
    print: printSession,
  }),
  defineAction({
    tool: "session_get",
    description: "Read a past session's turns, such as around a recall hit. For more, pass the reply's `next` back.",
    input: z.object({
      id,
      turn: z.number().int().default(0).describe("first turn, from 0; negative counts from the end"),
      limit: z.number().int().min(1).max(200).default(20).describe("most turns"),
      offset: z.number().int().min(0).default(0).describe("characters of the first turn to skip"),
    }),
    effect: "read",
    run: async ({ id, limit, ...from }, { home }): Promise<SessionPage> =>
      (await import("./show.ts")).sessionPage(home, id, from, limit),
    print: printSession,
  }),
];
