import { join } from "path";
import { entries, ifAccessible, realPath, stat } from "../../home/disk.ts";
import { userGitFiles } from "../../home/git/user_files.ts";
import { kevinRoot, stateFolder, userHome } from "../../home/places.ts";
import { hostFiles, type HostName, HOSTS } from "../../hosts/mod.ts";
import type { WiringInput } from "../../hosts/wiring.ts";
import { enabledPacks } from "../../packs/mod.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { builtInRules } from "../../policy/built_in_rules.ts";
import { buildPolicy } from "../../policy/policy.ts";
import { wiredServers } from "../../servers/wired.ts";
import { readWiringState } from "../wiring_state.ts";
import { findPaths, type FoundPaths, foundRules } from "./found_paths.ts";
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
  hosts: HostName[] = readWiringState(plan.root)?.hosts ?? [],
): WiringInput & { found: FoundPaths } {
  const [shared, local] = userSettings(plan.root, plan);
  const policy = buildPolicy([shared, local], { home: plan.root, userHome: userHome() });
  const builtIn = builtInRules(policy, hostFiles());
  // A sandbox that is running, or was killed, leaves an empty file where an instruction or launch file is missing.
  const isPlaceholder = (path: string): boolean =>
    builtIn.some(({ subject, base, glob }) => ["instructions", "launch"].includes(subject) && !glob && base === path) &&
    !plan.changes.some((change) => join(plan.root, change.path) === path) && ifAccessible(() => stat(path))?.size === 0;
  const seesMachine = Deno.permissions.querySync({ name: "read", path: policy.userHome }).state === "granted";
  const found = seesMachine
    ? findPaths(policy, builtIn, userGitFiles().configs)
    : readWiringState(plan.root)?.found ?? { credentials: {}, git: [] };
  const input = withMounts({
    policy: { ...policy, paths: [...policy.paths, ...builtIn, ...foundRules(found, policy)] },
    settings: { shared: shared.value, local: local.value },
    kevin,
    isInstall: !willExist(plan, join(kevin, "dist/build-id")) || willExist(plan, join(kevin, "dist/state-folder")),
    protectedFolders: [kevin, stateFolder()],
    tools: tools.map(({ name }) => name),
    ...wiredServers(policy, kevin),
    packHooks: enabledPacks(policy).flatMap(({ hooks }) => hooks ?? []),
    watchedNames: hosts.flatMap((host) => HOSTS[host].kevinSandbox?.watchedNames ?? []),
    skills: new Map(skillFiles()),
    searchPath,
    exists: (path) => path === kevin || path === stateFolder() || (willExist(plan, path) && !isPlaceholder(path)),
    real: (path) => found.credentials[path] ?? ifAccessible(() => realPath(path)) ?? path,
    read: (path) => plannedSettings(plan, path),
  }, found);
  return { ...input, found };
}
