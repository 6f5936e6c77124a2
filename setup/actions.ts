import * as z from "zod";
import { findHome } from "../home/home.ts";
import { typedPath } from "../home/places.ts";
import { VERSION } from "../home/version.ts";
import { HOST_NAMES } from "../hosts/mod.ts";
import { type Action, defineAction } from "../policy/action.ts";
import type { HomeResult } from "./make_home.ts";

function print({ outcome, home, next }: HomeResult): string {
  if (outcome === "dry-run" || outcome === "declined") return "Nothing was written.";
  return [`${home} is ready.`, ...next].join("\n\n");
}

function homeAction(command: string, description: string, defaultFolder: () => string): Action {
  return defineAction({
    command,
    description,
    input: z.object({
      dir: z.string().min(1).optional().describe("the home's folder"),
      with: z.array(z.enum(HOST_NAMES)).default([]).describe(`wire these hosts even if not on PATH: ${HOST_NAMES}`),
      dry_run: z.boolean().default(false).describe("show the plan and write nothing"),
      ...command === "setup" &&
        { search: z.boolean().default(false).describe("add Kevin's search to Claude Code in every folder") },
      name: z.string().max(100).optional().describe("the agent's name"),
      emoji: z.string().max(32).optional().describe("the agent's emoji"),
      user: z.string().max(100).optional().describe("your name"),
      time_zone: z.string().optional().describe("your time zone, such as Europe/Lisbon"),
    }),
    positional: ["dir"],
    completes: { dir: "folder" },
    effect: "change",
    changesPolicy: true,
    async run(input, call): Promise<HomeResult> {
      const { folder, root, project, terminal, tools } = call;
      const { makeHome } = await import("./make_home.ts");
      const current = project === undefined ? findHome(Deno.cwd()) : root;
      const result = await makeHome({
        folder: input.dir === undefined ? folder ?? current ?? defaultFolder() : typedPath(input.dir),
        tools: await tools(),
        installs: command === "setup",
        addsSearch: input.search === true,
        isDryRun: input.dry_run,
        forcedHosts: input.with,
        identity: { agent: input.name, emoji: input.emoji, user: input.user, timeZone: input.time_zone },
      }, terminal);
      if (command === "setup" && result.outcome === "applied") {
        result.next.splice(-1, 0, ...await (await import("./packs/offer.ts")).offerPacks(result.home, call));
      }
      return result;
    },
    print,
  });
}

/** The commands and tools that make a home and say whether there is one. */
export const SETUP_ACTIONS: Action[] = [
  homeAction(
    "setup",
    "Install Kevin, make a home and wire each host. The home is ~/kevin by default.",
    () => typedPath("~/kevin"),
  ),
  homeAction("init", "Make a folder a home, or refresh its wiring. Safe to repeat, and keeps what is there.", Deno.cwd),
  defineAction({
    tool: "ping",
    description: "Check that Kevin's server answers. Gives its version and the home, which is null outside one.",
    input: z.object({}),
    effect: "read",
    run: (_, call) => ({ ok: true, version: VERSION, home: call.root === undefined ? null : call.home.root }),
    print: ({ version }) => version,
  }),
];
