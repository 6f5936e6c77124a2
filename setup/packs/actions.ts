import * as z from "zod";
import { listInWords } from "../../home/text.ts";
import { PACK_SETTINGS } from "../../packs/actions.ts";
import { PACKS } from "../../packs/mod.ts";
import type { SettingCommand } from "../../packs/pack.ts";
import { type Action, defineAction } from "../../policy/action.ts";
import type { PackStatus } from "./status.ts";
import type { SwitchResult } from "./switch.ts";

/** Describes a pack's status for the terminal. */
function describePack({ name, summary, enabled, tools, keys, reach, settings }: PackStatus): string {
  const byRule = Map.groupBy(Object.keys(tools), (tool) => tools[tool]!);
  const rows: [string, string[]][] = [
    ...byRule,
    ["keys", keys.map(({ name, stored }) => stored === false ? `${name} (not set)` : name)],
    ["hosts", reach.network],
    ["runs", reach.programs],
    ["writes", reach.write],
    ["set", Object.entries(settings).map(([name, value]) => `${name}=${value}`)],
  ];
  return [
    `${name} (${enabled ? "on" : "off"}): ${summary}`,
    ...rows.filter(([, items]) => items.length > 0).map(([label, items]) => `  ${label.padEnd(8)}${items.join(", ")}`),
  ].join("\n");
}

function settingAction({ pack, word, description, input, edits }: SettingCommand & { pack: string }): Action {
  return defineAction({
    command: `pack ${pack} ${word}`,
    description,
    input: z.object(input),
    positional: Object.keys(input),
    completes: { folder: "folder" },
    effect: "change",
    changesPolicy: true,
    async run(input, call): Promise<PackStatus> {
      await (await import("./edit_settings.ts")).editSettings(call, edits(call.home.policy, input));
      return (await import("./status.ts")).currentStatus(call.home.root, pack);
    },
    print: (status) => {
      const next = status.enabled
        ? "Restart any running session for this to take effect."
        : `Turn it on with \`kevin pack enable ${pack}\`.`;
      return `${describePack(status)}\n\n${next}`;
    },
  });
}

const NAMES = PACKS.map(({ name }) => name);

function switchAction(verb: "enable" | "disable", description: string): Action {
  return defineAction({
    command: `pack ${verb}`,
    tool: `pack_${verb}`,
    description,
    input: z.object({
      name: z.string().max(40).describe(listInWords(NAMES, "or")),
      ...verb === "enable" &&
        { from: z.string().min(1).optional().describe("take the pack's download from this folder") },
    }),
    personOnly: ["from"],
    positional: ["name"],
    completes: { name: NAMES, from: "folder" },
    effect: "change",
    asks: true,
    changesPolicy: true,
    async run({ name, from }, call): Promise<SwitchResult> {
      return (await import("./switch.ts")).switchPack(call, name, verb === "enable", from as string | undefined);
    },
    print: (result) =>
      [
        result.enabled ? describePack(result) : `${result.name} is off.`,
        ...result.changed.length > 0 ? [`Updated ${result.changed.join(", ")}.`] : [],
        result.next.join("\n"),
      ].join("\n\n"),
  });
}

/** The commands and tools that list, switch and configure packs. */
export const PACK_MANAGEMENT_ACTIONS: Action[] = [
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
  ...PACK_SETTINGS.map(settingAction),
];
