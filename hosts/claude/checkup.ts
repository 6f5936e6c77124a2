import { join } from "path";
import { isWithin } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { isObject, type Json, type JsonObject, readObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { shellWord } from "../../home/text.ts";
import { readPolicy } from "../../policy/policy.ts";
import { sandboxGapWarnings } from "../../policy/sandbox_gaps.ts";
import type { SettingsFile } from "../../policy/settings.ts";
import { type CheckupFinding, finding, type HostCheckup, type HostCommand } from "../checkup.ts";
import { handlersOf, isRefusal, trialPayload, userLevelFinding } from "../common/hook_tables.ts";
import { writeRows } from "../common/jsonl.ts";
import { stateFile } from "./local_servers.ts";
import { MARKETPLACES, PLUGIN, userSettingsPath } from "./wiring.ts";

/** The settings files that apply in the home, highest precedence first. */
function settingsOf(root: string): SettingsFile[] {
  const paths = [join(root, LAYOUT.localSettings), join(root, LAYOUT.settings), userSettingsPath()];
  return paths.map((source) => ({ source, value: readObject(source) }));
}

/** The value of a setting in a folder. */
export function effectiveSetting(root: string, ...keys: string[]): Json | undefined {
  return settingsOf(root).map(({ value }) => valueAt(value, ...keys)).find((value) => value !== undefined);
}

/** Whether the user has trusted a folder, or one above it. */
export function isTrusted(root: string): boolean {
  const { projects } = readObject(stateFile());
  return Object.entries(isObject(projects) ? projects : {})
    .some(([folder, project]) => isWithin(root, folder) && valueAt(project, "hasTrustDialogAccepted") === true);
}

function inspect(root: string): CheckupFinding[] {
  const user = readObject(userSettingsPath());
  return [
    finding(
      "project trust",
      !isTrusted(root) && "The home is not trusted, so its plugin and grants are ignored.",
      `Run \`cd ${shellWord(root)} && claude\`, and trust the folder.`,
    ),
    finding(
      "hooks on",
      effectiveSetting(root, "disableAllHooks") === true && "disableAllHooks is set: nothing is captured or guarded.",
      "Remove disableAllHooks from the settings.",
    ),
    finding(
      "sandbox on",
      effectiveSetting(root, "sandbox", "enabled") !== true && "The sandbox is off, so a script can read the secrets.",
      "Set sandbox.enabled to true in both settings files.",
    ),
    finding(
      "sandbox exceptions",
      sandboxGapWarnings(settingsOf(root), readPolicy(root)).join(" "),
      "Remove them, unless you mean it.",
      "warn",
    ),
    userLevelFinding("user-level settings", userSettingsPath(), user, user.env),
  ];
}

function pluginFolder(root: string): string {
  for (const name of Object.values(MARKETPLACES)) {
    const path = effectiveSetting(root, "extraKnownMarketplaces", name, "source", "path");
    if (typeof path === "string" && effectiveSetting(root, "enabledPlugins", `${PLUGIN}@${name}`) === true) return path;
  }
  throw new KevinError(`The settings do not enable the plugin ${PLUGIN}.`);
}

function pluginCommand(root: string, entry: Json | undefined, what: string): HostCommand {
  if (!isObject(entry)) throw new KevinError(`The plugin at ${pluginFolder(root)} has no ${what}.`);
  const env: Record<string, string> = { CLAUDE_PLUGIN_ROOT: pluginFolder(root), CLAUDE_PROJECT_DIR: root };
  const words = [entry.command, ...Array.isArray(entry.args) ? entry.args : []];
  return { argv: words.map((word) => String(word).replace(/\$\{(\w+)\}/g, (whole, name) => env[name] ?? whole)), env };
}

/** How the doctor checks Claude Code. */
export default {
  // This version also supports mods, which need 2.1.293.
  minimumVersion: "2.1.314",
  inspect,
  hook(root, trial): HostCommand & { payload: JsonObject } {
    const { event, payload } = trialPayload(root, trial);
    const handlers = handlersOf(readObject(join(pluginFolder(root), "hooks/claude.json")), event);
    const handler = handlers.find(({ args }) => Array.isArray(args) && args[0] === trial.hook);
    return { ...pluginCommand(root, handler, `${trial.hook} hook`), payload };
  },
  isRefusal,
  server: (root) =>
    pluginCommand(
      root,
      valueAt(readObject(join(pluginFolder(root), ".claude-plugin/plugin.json")), "mcpServers", "kevin"),
      "server",
    ),
  // Claude Code has no command that starts its sandbox, so this only shows that the kernel allows one.
  sandbox: Deno.build.os === "linux"
    ? { prefix: ["bwrap", "--ro-bind", "/", "/", "--unshare-net", "--"], hidesSecrets: false }
    : undefined,
  writeTranscript: (folder, { id, cwd, prompt }) =>
    writeRows(`${folder}/projects/${cwd.replace(/[^A-Za-z0-9]/g, "-").slice(0, 200)}/${id}.jsonl`, [{
      type: "user",
      uuid: id,
      sessionId: id,
      cwd,
      timestamp: new Date().toISOString(),
      message: { role: "user", content: prompt },
    }]),
} satisfies HostCheckup;
