import * as z from "zod";
import { messageOf } from "../home/error.ts";
import { HOST_NAMES } from "../hosts/mod.ts";
import { type Action, defineAction } from "../policy/action.ts";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import { DOCUMENT_KINDS } from "./kinds.ts";
import type { Hit, RankerSource, RecallResult } from "./mod.ts";

const INPUT = z.object({
  query: z.string().trim().min(1).max(100_000).describe("a plain question, words, an identifier or a path"),
  kind: z.enum(DOCUMENT_KINDS).optional(),
  host: z.enum(HOST_NAMES).optional(),
  project: z.string().optional().describe("a project's or working folder's name"),
  since: z.string().max(100).optional().describe("first day: 2026-05-04, 2026-05, last week"),
  until: z.string().max(100).optional().describe("last day"),
  limit: z.number().int().min(1).max(50).default(8).describe("the most hits; 8 by default"),
});

/** The input of the `recall` command and tool. */
export type RecallInput = z.output<typeof INPUT>;

function printHit({ kind, id, path, date, title, snippet, host, turn }: Hit): string {
  const source = kind === "session" ? `${host} session ${id}, turn ${turn}` : path;
  return `${date}  ${kind}  ${title}\n  ${snippet.replaceAll("\n", "\n  ")}\n  ${source}`;
}

/** The commands and tools for recall. `sourceFor` gives a home's second way of ranking, if it has one. */
export function recallActions(sourceFor: (home: HomeWithPolicy) => Promise<RankerSource | undefined>): Action[] {
  return [defineAction({
    command: "recall",
    tool: "recall",
    description:
      "Search memory: past sessions, pages, lessons, notes, reports and tasks. Use it unasked when the user " +
      'refers to earlier work, people or decisions. It matches words, and dates such as "last Tuesday": if it misses, ' +
      'try other words. Say "now" or "before" for a fact that may have changed. ' +
      "session_get reads around a session hit, from its id and turn.",
    input: INPUT,
    positional: ["query"],
    joinsWords: true,
    effect: "read",
    alwaysLoad: true,
    async run(input, call): Promise<RecallResult> {
      const { recall } = await import("./recall.ts");
      using ranker = await (await sourceFor(call.home))?.rankerFor(call.home);
      return await recall(input, call, ranker);
    },
    print: ({ hits, substitutions = [], warnings = [] }) =>
      [
        substitutions.map(({ asked, searched }) => `Searched for "${searched}" instead of "${asked}".`).join("\n"),
        ...hits.length > 0 ? hits.map(printHit) : ["Nothing found. Try other words."],
        ...warnings,
      ].filter(Boolean).join("\n\n"),
    async onServe(home): Promise<void> {
      const { keepIndexWarm } = await import("./warm.ts");
      // A rebuild can take a while, so the server does not wait for it.
      keepIndexWarm(home).catch((error) => console.error(messageOf(error)));
      await (await sourceFor(home))?.onServe(home);
    },
  })];
}
