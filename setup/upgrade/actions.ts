import * as z from "zod";
import { type Action, defineAction } from "../../policy/action.ts";
import { describeSteps } from "../reconciler/steps.ts";
import type { UninstallResult } from "./uninstall.ts";
import type { UpgradeResult } from "./upgrade.ts";
import type { HomeUpgrade } from "./upgrade_home.ts";

const dry_run = z.boolean().default(false).describe("show the plan and write nothing");

function describeHome({ from, to, migrations, movesToken, steps, notes, backup }: HomeUpgrade): string[] {
  const lines = [
    ...migrations.map((summary) => `  migrate ${summary}`),
    ...movesToken ? ["  move    the account's token into the secret store"] : [],
    ...describeSteps(steps),
    ...backup ? [`  back up what changed, in ${backup}/`] : [],
  ];
  return [
    `Home, from ${from} to ${to}`,
    ...lines.length > 0 ? lines : ["  nothing to change"],
    ...notes.map((note) => `\nNote: ${note}`),
  ];
}

function print({ isDryRun, machine, home }: UpgradeResult): string {
  return [
    ...machine.length > 0 ? ["Kevin", ...machine, ""] : [],
    ...home ? describeHome(home) : ["Run `kevin upgrade` in each home too."],
    "",
    isDryRun ? "Nothing was written." : "Done. Restart any open session.",
  ].join("\n");
}

const UNINSTALL_MESSAGES: Record<UninstallResult["outcome"], string> = {
  "applied": "Removed. Restart any open session.",
  "unchanged": "There is nothing to remove here. With --install, this removes Kevin's install too.",
  "dry-run": "Nothing was removed.",
  "declined": "Nothing was removed.",
};

/** The commands and tool that upgrade and uninstall Kevin. */
export const UPGRADE_ACTIONS: Action[] = [
  defineAction({
    command: "upgrade",
    tool: "run_upgrade",
    description:
      "Bring the home up to the running Kevin. It backs up first, and keeps the user's edits. The command also refreshes the install.",
    input: z.object({ dry_run }),
    effect: "change",
    changesPolicy: true,
    asks: true,
    async run({ dry_run: isDryRun }, call): Promise<UpgradeResult> {
      const tools = await call.tools();
      if (call.caller === "person") return (await import("./upgrade.ts")).upgrade(call.root, tools, isDryRun);
      const { previewUpgrade, upgradeHome } = await import("./upgrade_home.ts");
      return {
        isDryRun,
        machine: [],
        home: await (isDryRun ? previewUpgrade : upgradeHome)(call.home.root, { tools }),
      };
    },
    print,
  }),
  defineAction({
    command: "uninstall",
    description: "Remove Kevin's wiring from this machine. Knowledge, tasks and secrets stay.",
    input: z.object({
      install: z.boolean().default(false).describe("remove the install and its commands too"),
      dry_run,
    }),
    effect: "change",
    changesPolicy: true,
    run: async ({ install, dry_run: isDryRun }, { root, terminal }) =>
      (await import("./uninstall.ts")).uninstall(root, { install, isDryRun }, terminal),
    print: ({ outcome }) => UNINSTALL_MESSAGES[outcome],
  }),
];
