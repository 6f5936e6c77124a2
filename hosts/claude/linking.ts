/** In a linked folder, Claude Code loads Kevin's plugin from the local settings, which also apply in worktrees. @module */
import { join } from "path";
import { type JsonObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { userHome } from "../../home/places.ts";
import { shellWord } from "../../home/text.ts";
import { SERVER_RULE } from "../../policy/policy.ts";
import { type CheckupFinding, finding } from "../checkup.ts";
import type { HostLinking, LinkInput, LinkWiring } from "../linking.ts";
import { effectiveSetting, isTrusted } from "./checkup.ts";
import { PLACEHOLDERS } from "./committed_files.ts";
import { absoluteGlob, folderRule } from "./local_policy.ts";
import { pluginSettings, userSettingsPath } from "./wiring.ts";

/**
 * The sandbox for someone who had none. It is there only to hide the secret store, so it opens what it can, and leaves
 * the prompts as they were. A push runs outside it, because it hides the user's SSH keys.
 */
function openSandbox(): JsonObject {
  return {
    enabled: true,
    autoAllowBashIfSandboxed: false,
    excludedCommands: ["git push *"],
    filesystem: { allowWrite: [userHome()] },
    network: { allowedDomains: ["*"], allowAllUnixSockets: true, allowLocalBinding: true },
  };
}

async function wiring(input: LinkInput): Promise<LinkWiring> {
  const { folder, home, usesSandbox, protectedFolders, read } = input;
  // Only the file at a checkout's root applies in subfolders and worktrees.
  const root = input.checkout ?? folder;
  const path = join(root, LAYOUT.localSettings);
  const [local, shared, user] = [
    await read(path),
    await read(join(root, LAYOUT.settings)),
    await read(userSettingsPath()),
  ];
  const own = (...keys: string[]): unknown =>
    [local, shared, user].map((file) => valueAt(file, ...keys)).find((value) => value !== undefined);
  const addsSandbox = usesSandbox && own("sandbox", "enabled") !== true;
  const restoresHooks = shared.disableAllHooks === true && local.disableAllHooks === undefined && !user.disableAllHooks;
  const sandbox: JsonObject = addsSandbox ? openSandbox() : { enabled: true };
  // A folder that cannot be written cannot be renamed either, which would take the store out of its rule.
  sandbox.filesystem = { ...sandbox.filesystem as JsonObject, denyWrite: [absoluteGlob({ base: home })] };
  const entries = {
    ...pluginSettings(input),
    ...restoresHooks && { disableAllHooks: false },
    permissions: {
      // In a linked folder, the server offers only the tools that the home's settings allow.
      allow: [SERVER_RULE],
      deny: [
        ...[join(home, LAYOUT.secrets), ...input.otherStores].map((store) => folderRule("Read", store)),
        ...protectedFolders.map((path) => folderRule("Edit", path)),
      ],
    },
    ...usesSandbox && { sandbox },
  };
  const where = root === folder ? "" : ` in all of ${root}`;
  return {
    files: [{ path, entries, gives: "kevin" }],
    effects: [
      ...restoresHooks ? [`Claude Code's hooks${where}, which the repository's settings turn off.`] : [],
      ...addsSandbox
        ? [
          `Claude Code's sandbox${where}, which hides the secret store from scripts. Commands can still write your ` +
          "files and reach the web, and `git push` runs outside it. One that needs SSH or a local server asks to leave it.",
          "Git ignores new files at the names where that sandbox puts placeholders, such as .mcp.json and .bashrc.",
        ]
        : [],
    ],
    ...addsSandbox && { placeholders: PLACEHOLDERS },
  };
}

function inspect({ folder, checkout: root = folder, usesSandbox }: LinkInput): CheckupFinding[] {
  return [
    finding(
      "trust",
      !isTrusted(root) && `Claude Code does not trust ${root} yet, so Kevin does not load there.`,
      `Run \`cd ${shellWord(root)} && claude\`, and trust the folder.`,
      "warn",
    ),
    finding(
      "hooks on",
      effectiveSetting(root, "disableAllHooks") === true &&
        "disableAllHooks is set, so Claude Code's sessions there start with no memory.",
      "Remove it from the settings.",
    ),
    finding(
      "sandbox on",
      usesSandbox && effectiveSetting(root, "sandbox", "enabled") !== true &&
        "Claude Code's sandbox is off there, so a script can read the secret store.",
      `Run \`kevin link ${shellWord(folder)}\` again.`,
      "warn",
    ),
  ];
}

/** How Claude Code is linked. */
export default {
  wiring,
  inspect,
  caveat: "A command that you let out of Claude Code's sandbox can read the secret store.",
} satisfies HostLinking;
