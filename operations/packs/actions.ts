import * as z from "zod";
import { type Action, defineAction } from "../action.ts";
import { CONFIGURE_ACTIONS } from "./configure_actions.ts";
import { describePack } from "./describe.ts";
import { GITHUB_ACTIONS } from "./github_actions.ts";
import { HTTP_ACTIONS } from "./http_actions.ts";
import type { Switched } from "./switch.ts";
import { WORKTREE_ACTIONS } from "./worktree_actions.ts";

function switchAction(verb: "enable" | "disable", description: string): Action {
  return defineAction({
    command: `pack ${verb}`,
    tool: `pack_${verb}`,
    description,
    input: z.object({ name: z.string().max(40).describe("github, http, worktree or search") }),
    positional: ["name"],
    effect: "change",
    asks: true,
    async run({ name }, { home }): Promise<Switched> {
      return (await import("./switch.ts")).switchPack(home, name, verb === "enable");
    },
    print: (result) =>
      [
        result.enabled ? describePack(result) : `${result.name} is off.`,
        ...result.changed.length > 0 ? [`Updated ${result.changed.join(", ")}.`] : [],
        result.next.join("\n"),
      ].join("\n\n"),
  });
}

/** The commands and tools for packs. */
export const PACK_ACTIONS: Action[] = [
  defineAction({
    command: "pack list",
    tool: "pack_list",
    description: "List the packs: whether each is on, its tools, key names and reach.",
    input: z.object({}),
    effect: "read",
    run: async (_, { home }) => ({ packs: (await import("./status.ts")).listPacks(home) }),
    print: ({ packs }) => packs.map(describePack).join("\n\n"),
  }),
  switchAction("enable", "Turn a pack on, adding its grants to the settings."),
  switchAction("disable", "Turn a pack off, removing its grants."),
  ...CONFIGURE_ACTIONS,
  ...GITHUB_ACTIONS,
  ...HTTP_ACTIONS,
  ...WORKTREE_ACTIONS,
];
