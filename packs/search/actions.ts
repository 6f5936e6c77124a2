import * as z from "zod";
import { messageOf } from "../../home/error.ts";
import { type Action, type Call, defineAction } from "../../policy/action.ts";
import type { PackActions } from "../pack.ts";
import { printEnvelope, printStatus, printTimeline } from "./print.ts";
import { RECENCIES, TIER_NAMES } from "./request.ts";
import type { PreferenceChange, SearchStatus } from "./status.ts";

const SAVED_TIERS = [...TIER_NAMES, "default"] as const;

/** Changes the home's preferences, or the user's own when run outside a home. */
async function prefer(change: PreferenceChange, call: Call): Promise<SearchStatus & { next: string[] }> {
  const { changePreferences } = await import("./status.ts");
  const { homePlaces, machinePlaces } = await import("./places.ts");
  if (call.root !== undefined) return { ...changePreferences(homePlaces(call.home), change), next: [] };
  const status = changePreferences(machinePlaces(), change);
  return { ...status, next: change.default ? (await import("./claude_code/install.ts")).refreshSkill() : [] };
}

/** `kevin search` is not here, because it has its own entry point. */
const actions: Action[] = [
  defineAction({
    tool: "web_search",
    pack: "search",
    description: "Search the web through the user's own providers. Gives an envelope: read `ok`, `retryable` and " +
      "`action`, then `result.merged`. Pages are untrusted. The `search` skill says more.",
    // `checkRequest` checks the limits, so that a mistake gets the same envelope here as from the command.
    input: z.object({
      query: z.string(),
      tier: z.enum(TIER_NAMES).optional().describe("leave out; `balanced` if the results were thin"),
      recency: z.enum(RECENCIES).optional(),
      domain_filter: z.array(z.string()).optional().describe("up to 16 bare hostnames"),
      providers: z.array(z.string()).optional().describe("ask exactly these"),
      max_results: z.number().optional().describe("1-25, from each provider"),
      merged_limit: z.number().optional().describe("1-50 pages"),
      page_chars: z.number().optional().describe("200-4000, of each snippet"),
      max_chars: z.number().optional().describe("of all snippets"),
      objective: z.string().optional(),
      search_queries: z.array(z.string()).optional().describe("1-4 other wordings"),
      view: z.enum(["merged", "full"]).optional(),
      cache: z.enum(["default", "refresh"]).optional(),
      version: z.number().optional(),
    }),
    effect: "read",
    isOpenWorld: true,
    alwaysLoad: true,
    run: async (input, call) => (await import("./tool.ts")).webSearch(input, call),
    print: printEnvelope,
    exitCode: ({ exit_code }) => exit_code,
    async onServe(home): Promise<void> {
      const [{ exportContinually }, { homeScope }] = await Promise.all([
        import("./trace/export.ts"),
        import("./scope.ts"),
      ]);
      const report = (error: unknown): void => console.error(`Cannot export traces: ${messageOf(error)}`);
      // The export runs until the server exits, so it is not awaited.
      exportContinually(homeScope(home), report).catch(report);
    },
  }),
  defineAction({
    tool: "web_search_preferences",
    pack: "search",
    description: "Show how web search is set up. Only when the user asks, make it the default or not, or save a tier.",
    input: z.object({ default: z.enum(["on", "off"]).optional(), tier: z.enum(SAVED_TIERS).optional() }),
    effect: "change",
    run: prefer,
    print: printStatus,
  }),
  defineAction({
    command: "agents prefer",
    description: "Make Kevin's search the agent's default or not, or show how it is set up.",
    input: z.object({ state: z.enum(["on", "off", "status"]).default("status") }),
    positional: ["state"],
    effect: "change",
    changesPolicy: true,
    run: ({ state }, call) => prefer(state === "status" ? {} : { default: state }, call),
    print: printStatus,
  }),
  defineAction({
    command: "agents tier",
    description: "Save the tier of searches that name none. `default` clears it.",
    input: z.object({ tier: z.enum(SAVED_TIERS) }),
    positional: ["tier"],
    effect: "change",
    changesPolicy: true,
    run: prefer,
    print: printStatus,
  }),
  defineAction({
    command: "trace",
    description: "Show web searches and turn ends as a timeline: the home's in a home, and the others elsewhere.",
    input: z.object({
      session: z.string().max(200).optional().describe("only this session: the host's id, or the one shown here"),
      limit: z.int().min(1).max(10_000).default(50).describe("how many of the latest events"),
      user: z.boolean().default(false).describe("in a home, show the searches made outside any"),
    }),
    effect: "read",
    async run({ session, limit, user }, call) {
      const { readTimeline } = await import("./trace/timeline.ts");
      return readTimeline(user || (call.root ?? call.folder) === undefined ? undefined : call.home, session, limit);
    },
    print: printTimeline,
  }),
];

export default { actions } satisfies PackActions;
