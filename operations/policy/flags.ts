import { kevinRoot } from "../../home/places.ts";
import { userSkillFolder } from "../../hosts/claude/search_skill.ts";
import { HOST_FOLDERS, hostFolder, transcriptFolders } from "../../hosts/folders.ts";
import { HOST_NAMES } from "../../hosts/names.ts";
import { enabledPacks } from "../../packs/mod.ts";
import { machinePowers } from "../../packs/search/machine_powers.ts";
import type { Policy } from "../../policy/policy.ts";
import { type Powers, type Role, roleFlags } from "../../policy/roles.ts";

function granted(role: Role, policy: Policy | undefined): Powers[] {
  const hostVariables = { variables: HOST_NAMES.map((host) => HOST_FOLDERS[host].variable) };
  const transcripts = { ...hostVariables, read: HOST_NAMES.flatMap(transcriptFolders) };
  const install = { read: [kevinRoot()] };
  switch (role) {
    case "guard":
      return [hostVariables, { variables: ["XDG_CONFIG_HOME", "XDG_DATA_HOME"] }];
    case "statusline":
      return [hostVariables, { variables: ["COLUMNS", "NO_COLOR"] }];
    case "memory":
      // A search's trace has the machine's name taken out of it.
      return [{ system: ["hostname"] }, install, transcripts, {
        variables: [
          "CLAUDE_PROJECT_DIR",
          "AGENT_SUBSCRIPTION",
          "ANTHROPIC_AUTH_TOKEN",
          "ANTHROPIC_API_KEY",
          "KEVIN_ACCOUNT",
        ],
      }];
    case "mcp": {
      if (!policy) return [install];
      // The reconciler looks at the user's own settings, so as to keep a status line that is set there.
      const userSettings = { read: [`${hostFolder("claude")}/settings.json`] };
      return [install, transcripts, userSettings, ...enabledPacks(policy).map((pack) => pack.powers(policy))];
    }
    case "search":
      // Its bundles load their rarer parts by computed names, which takes read access.
      return [transcripts, { read: [userSkillFolder(), `${kevinRoot()}/dist`] }, machinePowers()];
    case "cli":
      return [];
  }
}

/** A role's Deno flags under a policy, and the files besides the settings that they were worked out from. */
export function deriveFlags(role: Role, policy: Policy | undefined): { flags: string[]; sources: string[] } {
  const powers = granted(role, policy);
  return { flags: roleFlags(role, policy, powers), sources: powers.flatMap(({ sources }) => sources ?? []) };
}
