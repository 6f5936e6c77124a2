import { join } from "path";
import { entries } from "../../home/disk.ts";
import { kevinRoot, stateFolder, userHome } from "../../home/places.ts";
import type { WiringInput } from "../../hosts/wiring.ts";
import { enabledPacks } from "../../packs/mod.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { buildPolicy } from "../../policy/policy.ts";
import { withMounts } from "./mounts.ts";
import { type Plan, willExist } from "./plan.ts";
import { plannedSettings } from "./reconcile.ts";
import { userSettings } from "./user_settings.ts";

function skillFiles(folder = ""): [string, string][] {
  return entries(join(kevinRoot(), "skills", folder)).flatMap(({ name, isDirectory }): [string, string][] => {
    const path = join(folder, name);
    return isDirectory ? skillFiles(path) : [[path, Deno.readTextFileSync(join(kevinRoot(), "skills", path))]];
  });
}

/** The input for the hosts' wiring, with the changes planned so far. `kevin` is the copy that the hosts will run. */
export function wiringInput(
  plan: Plan,
  tools: readonly ToolSummary[],
  kevin: string,
  searchPath?: string,
): WiringInput {
  const [shared, local] = userSettings(plan.root, plan);
  const policy = buildPolicy([shared, local], { home: plan.root, userHome: userHome() });
  return withMounts({
    policy,
    settings: { shared: shared.value, local: local.value },
    kevin,
    isInstall: !willExist(plan, join(kevin, "dist/build-id")) || willExist(plan, join(kevin, "dist/state-folder")),
    protectedFolders: [kevin, stateFolder()],
    tools: tools.map(({ name }) => name),
    packHooks: enabledPacks(policy).flatMap(({ hooks }) => hooks ?? []),
    skills: new Map(skillFiles()),
    searchPath,
    exists: (path) => path === kevin || path === stateFolder() || willExist(plan, path),
    read: (path) => plannedSettings(plan, path),
  });
}
