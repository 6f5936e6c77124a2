/**
 * In a linked folder, Codex gets Kevin's hooks and server from the user's own files, because a project's files do not
 * apply in its worktrees. The profile that hides the secret store is in each checkout instead: at user level it would
 * change the sandbox of every folder.
 * @module
 */
import { join } from "path";
import { type JsonObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { counted, shellWord } from "../../home/text.ts";
import { type CheckupFinding, finding } from "../checkup.ts";
import type { HostLinking, LinkInput, LinkWiring } from "../linking.ts";
import { SERVER } from "../server_name.ts";
import { countUntrustedHooks } from "./checkup.ts";
import { linkedHooksFile } from "./hooks_file.ts";
import { CONFIG, LINKED_PROFILE } from "./manifest.ts";
import { readConfig, trustLevel, userFile } from "./user_files.ts";
import { SERVER_VARIABLES } from "./wiring.ts";

/**
 * Runs Kevin's server in a linked folder. Anywhere else, or if Kevin has been deleted, the loop stands in as a server
 * with no tools, since Codex does not start without a required one.
 */
const SERVER_SCRIPT = String.raw`"$0" mcp --linked
while IFS= read -r line; do
  case $line in *\"id\":*) id=${"$"}{line#*\"id\":} ;; *) continue ;; esac
  case $line in
    *\"initialize\"*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"kevin","version":"0"}}' ;;
    *\"tools/list\"*) reply='"result":{"tools":[]}' ;;
    *) reply='"error":{"code":-32601,"message":"This folder is not linked to a Kevin home."}' ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${"$"}{id%%[,\}]*}" "$reply"
done`;

/** A profile that grants what a list of configs does, the first of which wins. */
function profileLike(configs: JsonObject[]): JsonObject {
  const chosen = configs.map((config) => config.default_permissions ?? config.sandbox_mode).find(Boolean);
  const legacy = (key: string): unknown =>
    configs.map((config) => valueAt(config, "sandbox_workspace_write", key)).find((value) => value !== undefined);
  if (chosen === "danger-full-access" || chosen === ":danger-full-access") {
    return { filesystem: { ":root": "write" }, network: { enabled: true } };
  }
  if (chosen && chosen !== "workspace-write") return { extends: chosen === "read-only" ? ":read-only" : chosen };
  const roots = [legacy("writable_roots") ?? []].flat();
  return {
    extends: ":workspace",
    filesystem: Object.fromEntries(roots.map((root) => [root, "write"])),
    ...legacy("network_access") === true && { network: { enabled: true } },
  };
}

async function profileEntries(
  { checkout, home, otherStores, protectedFolders, read }: LinkInput,
  path: string,
): Promise<JsonObject> {
  const configs = [path, ...checkout ? [join(checkout, CONFIG)] : [], userFile("config.toml")];
  const profile = profileLike(await Promise.all(configs.map(read)));
  profile.filesystem = {
    ...profile.filesystem as JsonObject,
    ...Object.fromEntries([home, ...protectedFolders].map((folder) => [folder, "read"])),
    // Codex may fail on a denied path that is missing, but not on a glob.
    ...Object.fromEntries(otherStores.map((store) => [`${store}/**`, "deny"])),
    [join(home, LAYOUT.secrets)]: "deny",
  };
  return {
    default_permissions: LINKED_PROFILE,
    // With a denied path, an approved command stays in the sandbox. This lets it ask for the network too.
    features: { exec_permission_approvals: true },
    suppress_unstable_features_warning: true,
    permissions: { [LINKED_PROFILE]: profile },
  };
}

async function wiring(input: LinkInput): Promise<LinkWiring> {
  const server = {
    command: "sh",
    args: ["-c", SERVER_SCRIPT, `${input.kevin}/bin/kevin`],
    // Otherwise a slow server misses the first turn.
    required: true,
    env_vars: SERVER_VARIABLES,
    // In a linked folder, the server offers only the tools that the home's settings allow.
    default_tools_approval_mode: "approve",
  };
  const paths = input.usesSandbox ? input.folders.map((folder) => join(folder, CONFIG)) : [];
  return {
    files: await Promise.all(
      paths.map(async (path) => ({ path, entries: await profileEntries(input, path), gives: "secrecy" as const })),
    ),
    effects: [
      "A Codex profile there, which is your usual one with the secret store hidden from scripts. " +
      "A command that needs the network asks for it.",
    ],
    user: {
      files: [
        { path: userFile("config.toml"), entries: { mcp_servers: { [SERVER]: server } } },
        { path: userFile("hooks.json"), entries: linkedHooksFile(input.kevin) },
      ],
      effect: "Hooks and a server in your own Codex settings. In a folder that is not linked, they do nothing.",
    },
    isPerWorktree: true,
  };
}

async function inspect({ folder, checkout: root = folder, usesSandbox }: LinkInput): Promise<CheckupFinding[]> {
  const [user, ...project] = [userFile("config.toml"), join(folder, CONFIG), join(root, CONFIG)]
    .map(readConfig) as [JsonObject, ...JsonObject[]];
  const isTrusted = [folder, root].some((path) => trustLevel(user, path) === "trusted");
  const untrusted = await countUntrustedHooks(userFile("hooks.json"), user);
  const hooks = [...isTrusted ? project : [], user].map((config) => valueAt(config, "features", "hooks"));
  const start = `Run \`cd ${shellWord(root)} && codex\``;
  return [
    finding(
      "trust",
      usesSandbox && !isTrusted && `Codex does not trust ${root} yet, so a script there can read the secret store.`,
      `${start}, and trust the folder.`,
      "warn",
    ),
    finding(
      "hook trust",
      untrusted > 0 && `Codex silently skips ${counted(untrusted, "hook")} of Kevin's in linked folders.`,
      `${start}, and choose "Trust all and continue".`,
      "warn",
    ),
    finding(
      "hooks on",
      hooks.find((value) => value !== undefined) === false &&
        "features.hooks is false, so Codex's sessions there start with no memory.",
      "Remove it from the config.",
    ),
  ];
}

/** How Codex is linked. */
export default {
  wiring,
  inspect,
  caveat: "Launched with `-s` or `--approve-for-me`, Codex drops the profile, and a script can read the secret store.",
} satisfies HostLinking;
