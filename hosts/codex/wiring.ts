import { dirname } from "path";
import { isWithin } from "../../home/disk.ts";
import { GIT_SIGN_IN_VARIABLES } from "../../home/git/user_files.ts";
import { type JsonObject, valueAt } from "../../home/json.ts";
import { entriesOf, fromEntries, type SettingsEntry } from "../../home/merge/entries.ts";
import { NETWORK_VARIABLES } from "../../home/network.ts";
import { GLOB_CHARACTER } from "../../policy/path_rule.ts";
import { plainVariables } from "../../policy/variables.ts";
import { sharedSkills } from "../common/skills.ts";
import { FOLDER_VARIABLES, hostFiles } from "../mod.ts";
import { SERVER } from "../server_name.ts";
import type { DesiredItem, Enforcement, HostWiring, WiringInput } from "../wiring.ts";
import { FOLDER_TRUST } from "./folder_trust.ts";
import { hooksFile } from "./hooks_file.ts";
import { CONFIG, HOOKS } from "./manifest.ts";
import { projectCommands } from "./projection/commands.ts";
import { projectPaths } from "./projection/paths.ts";
import { clashingServers } from "./projection/servers.ts";
import { projectTools } from "./projection/tools.ts";

/** Where the generated command rules live. */
const RULES = ".codex/rules/kevin.rules";

/** The variables that Codex must pass on to the server. */
export const SERVER_VARIABLES: string[] = [
  ...FOLDER_VARIABLES,
  "XDG_STATE_HOME",
  "XDG_CONFIG_HOME",
  "DENO_DIR",
  ...NETWORK_VARIABLES,
  ...GIT_SIGN_IN_VARIABLES,
];

const DEFAULTS: JsonObject = {
  approval_policy: "on-request",
  // The shared background server fires SessionEnd a minute late, and gives hooks another launch's environment.
  features: {
    memories: false,
    omit_skill_descriptions: false,
    daemon_auto_start: false,
    // Under a profile that denies any path, this is the only way for one approved command to get the network.
    exec_permission_approvals: true,
  },
  suppress_unstable_features_warning: true,
  memories: { use_memories: false, generate_memories: false },
  analytics: { enabled: false },
  feedback: { enabled: false },
  // This keeps inherited variables that are named like keys and tokens out of the agent's shell.
  shell_environment_policy: { ignore_default_excludes: false },
};

function serverAndShell({ kevin, policy, searchPath }: WiringInput): JsonObject {
  const env = plainVariables(policy);
  return {
    // Otherwise a user-level setting can let a model approve what the policy says to ask.
    approvals_reviewer: "user",
    // Session start sends the manual instead. Codex would read it in the sandbox, where the placeholder for a missing
    // `AGENTS.override.md` replaces it, and where a protected path that is missing or a link stops the launch.
    project_doc_max_bytes: 0,
    shell_environment_policy: { set: { ...searchPath && { PATH: searchPath }, ...env } },
    mcp_servers: {
      [SERVER]: {
        command: `${kevin}/dist/deno`,
        // The server sets no `cwd`, because `bin/kevin` needs the launch folder to notice that the home was copied.
        args: ["task", "--quiet", "--config", `${kevin}/dist/deno.json`, "mcp", `--home=${policy.home}`],
        // Otherwise a slow server misses the first turn, and a broken one goes unnoticed.
        required: true,
        env_vars: SERVER_VARIABLES,
        env,
      },
    },
  };
}

function desiredItems(input: WiringInput): DesiredItem[] {
  const [paths, commands, tools] = [projectPaths(input), projectCommands(input.policy), projectTools(input)];
  const parts = [serverAndShell(input), paths.config, commands.config, tools.config];
  return [
    {
      kind: "settings",
      path: CONFIG,
      defaults: DEFAULTS,
      enforced: fromEntries(parts.flatMap((part) => entriesOf(part))),
    },
    { kind: "settings", path: HOOKS, enforced: hooksFile(input) },
    { kind: "block", path: RULES, text: commands.lines.join("\n") },
    // Skills are copied, because Codex calls a plugin's or a symlinked skill `$agent-kevin:sync`, not `$sync`.
    ...sharedSkills(input),
  ];
}

function tightenedItems(input: WiringInput, applied: (path: string) => JsonObject): DesiredItem[] {
  // A restriction for a server that is not wired yet would make a table with no command.
  const servers = input.servers.filter(({ name }) => valueAt(applied(CONFIG), "mcp_servers", name));
  const tools = projectTools({ ...input, servers });
  const [paths, commands] = [projectPaths(input), projectCommands(input.policy)];
  const profilePath = ({ path }: SettingsEntry): string | undefined => path[2] === "filesystem" ? path[3] : undefined;
  const isRestriction = (entry: SettingsEntry): boolean =>
    entry.value === "write"
      // In the home, such an entry only stops its folder from being renamed.
      ? isWithin(profilePath(entry) ?? "", input.policy.home) && !valueAt(applied(CONFIG), ...entry.path)
      : ["deny", "read", "disabled", "prompt", false].includes(entry.value as string) ||
        entry.path.at(-1) === "disabled_tools";
  // A path that has become a link fails every command, so its entry gives way to its target's.
  const isLink = (path?: string): boolean => path?.startsWith("/") === true && (input.real?.(path) ?? path) !== path;
  // Denied paths in a folder that has gone, as a mount does, fail every escalated command. A host's sign-in stays
  // denied, because its folder appears when the user first signs in.
  const isGone = (entry: SettingsEntry, path = profilePath(entry) ?? ""): boolean =>
    entry.value === "deny" && !GLOB_CHARACTER.test(path) && !input.exists(dirname(path)) &&
    !valueAt(paths.config, ...entry.path) && !hostFiles().signIns.includes(path);
  const kept = entriesOf(applied(CONFIG)).filter((entry) => !isLink(profilePath(entry)) && !isGone(entry));
  // A path that was missing is denied by a glob, which still holds once the path exists.
  const globbed = kept.flatMap((entry) => profilePath(entry)?.match(/.*\[.\].*/s)?.[0].replace(/\[(.)\]/g, "$1") ?? []);
  const added = [paths, commands, tools].flatMap(({ config }) => entriesOf(config))
    .filter((entry) => isRestriction(entry) && !globbed.includes(profilePath(entry)!));
  return [
    { kind: "settings", path: CONFIG, defaults: fromEntries(kept), enforced: fromEntries(added) },
    { kind: "block", path: RULES, text: commands.lines.join("\n") },
  ];
}

function enforcement(input: WiringInput): Map<string, Enforcement> {
  return new Map(
    [projectPaths(input), projectCommands(input.policy), projectTools(input)].flatMap((part) => [...part.enforcement]),
  );
}

/** Codex's files are all generated from the home's settings. */
export default {
  sandboxPrograms: {},
  trustAdvice: 'It shows "Hooks need review". Trust them: until you do, it has no manual and nothing is captured.',
  folderTrust: FOLDER_TRUST,
  blockFiles: [RULES],
  pluginFiles: [".codex-plugin"],
  committedFiles: [],
  clashingServers,
  desiredItems,
  tightenedItems,
  enforcement,
} satisfies HostWiring;
