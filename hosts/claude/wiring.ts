import { type JsonObject, readObject, valueAt } from "../../home/json.ts";
import { LAYOUT } from "../../home/layout.ts";
import { entriesOf, fromEntries, type SettingsEntry } from "../../home/merge/entries.ts";
import { shellWord } from "../../home/text.ts";
import { BUILT_IN } from "../../policy/built_in_rules.ts";
import { toolRule } from "../../policy/policy.ts";
import { EVENT_NAMES } from "../common/hook_tables.ts";
import { setAsideCommands, TURN_STEPS } from "../common/set_aside.ts";
import { hostFolder } from "../manifest.ts";
import { type DesiredItem, type Enforcement, type HostWiring, ruleKey, type WiringInput } from "../wiring.ts";
import { IGNORE_LINES, INSTRUCTIONS } from "./committed_files.ts";
import { localPolicy } from "./local_policy.ts";
import { LOCAL_SERVERS } from "./local_servers.ts";
import { CLAUDE } from "./manifest.ts";

/** The plugin's name. */
export const PLUGIN = "agent-kevin";

/**
 * The marketplace's name in a checkout and in the user's install. Claude Code keeps one folder for each name, so with a
 * single name the install and a plugin added from the repository would keep replacing each other.
 */
export const MARKETPLACES = { repository: "kevin", install: "kevin-install" } as const;

/** The path of the user's own settings, which apply in every folder. */
export function userSettingsPath(): string {
  return `${hostFolder(CLAUDE)}/settings.json`;
}

function hasUserStatusLine(): boolean {
  try {
    return readObject(userSettingsPath()).statusLine !== undefined;
  } catch {
    // Settings that cannot be read or parsed may still set a status line, and Kevin must not override it.
    return true;
  }
}

function statusLine({ kevin, settings }: WiringInput): JsonObject {
  // The user's own command may have replaced Kevin's, and then it needs the `type` that Kevin wrote.
  if (valueAt(settings.local, "statusLine", "command") !== undefined) return { statusLine: { type: "command" } };
  if (settings.shared.statusLine !== undefined || hasUserStatusLine()) return {};
  return { statusLine: { type: "command", command: `${shellWord(`${kevin}/bin/kevin`)} statusline` } };
}

/** The settings that enable the plugin of one copy of Kevin. */
export function pluginSettings({ kevin, isInstall }: Pick<WiringInput, "kevin" | "isInstall">): JsonObject {
  const marketplace = isInstall ? MARKETPLACES.install : MARKETPLACES.repository;
  return {
    enabledPlugins: { [`${PLUGIN}@${MARKETPLACES.repository}`]: false, [`${PLUGIN}@${marketplace}`]: true },
    extraKnownMarketplaces: { [marketplace]: { source: { source: "directory", path: kevin } } },
  };
}

function desiredItems(input: WiringInput): DesiredItem[] {
  const { defaults, enforced } = localPolicy(input);
  const packHooks = input.packHooks.map(({ event, tool, command }): SettingsEntry => ({
    kind: "handler",
    path: ["hooks", EVENT_NAMES[event]],
    matcher: tool && toolRule(tool),
    value: { type: "command", command: `${input.kevin}/bin/kevin`, args: [command, "--hook-protocol=claude"] },
  }));
  const setAside = setAsideCommands(input, TURN_STEPS).map(([event, command]): SettingsEntry => (
    { kind: "handler", path: ["hooks", event], value: { type: "command", command } }
  ));
  return [{
    kind: "settings",
    path: LAYOUT.localSettings,
    defaults: fromEntries([statusLine(input), defaults ?? {}].flatMap((part) => entriesOf(part))),
    enforced: {
      ...pluginSettings(input),
      ...enforced,
      disabledMcpjsonServers: input.withheldEntries,
      // The user has agreed to these already.
      enabledMcpjsonServers: input.servers.filter(({ replacesEntry }) => !replacesEntry).map(({ name }) => name),
      ...fromEntries([...packHooks, ...setAside]),
    },
  }];
}

function tightenedItems(input: WiringInput, applied: (path: string) => JsonObject): DesiredItem[] {
  const path = LAYOUT.localSettings;
  const enforced = { ...localPolicy(input).enforced, disabledMcpjsonServers: input.withheldEntries };
  return [{ kind: "settings", path, defaults: applied(path), enforced }];
}

function enforcement({ policy }: WiringInput): Map<string, Enforcement> {
  const found = new Map<string, Enforcement>();
  for (const rule of policy.rules) {
    found.set(ruleKey(rule), { by: rule.tool === "Bash" && rule.decision !== "allow" ? ["host", "guard"] : ["host"] });
  }
  for (const rule of policy.paths) {
    if (rule.decision === "deny" && rule.access === "write" && rule.glob !== undefined) {
      const inexact = "on Linux the sandbox has no read-only glob; a script can write there";
      found.set(ruleKey(rule), { by: rule.isSandbox ? ["guard"] : ["host", "guard"], inexact });
      continue;
    }
    if (rule.source === BUILT_IN && rule.decision === "ask") {
      const inexact = rule.glob && "the sandbox covers the home's root and the launch folder only";
      found.set(ruleKey(rule), { by: ["host", "sandbox", "guard"], inexact });
      continue;
    }
    const by = rule.isSandbox ? ["sandbox"] : rule.decision === "deny" ? ["host", "sandbox"] : ["host"];
    const isAnywhere = rule.decision === "deny" && rule.base === "/" && rule.glob !== undefined;
    found.set(ruleKey(rule), {
      by: rule.decision === "allow" ? by : [...by, "guard"],
      inexact: isAnywhere ? "the sandbox covers the home and its extra directories only" : undefined,
    });
  }
  return found;
}

/** Claude Code loads Kevin as a plugin that the home's own settings enable. */
export default {
  sandboxPrograms: { bwrap: "bubblewrap", socat: "socat" },
  trustAdvice:
    "It asks whether you trust the folder. Say yes, or it ignores the plugin and the rules that grant its tools.",
  blockFiles: [],
  pluginFiles: [".claude-plugin/plugin.json", ".claude-plugin/marketplace.json", "hooks/claude.json", "hooks/mod"],
  committedFiles: [INSTRUCTIONS],
  ignoreLines: IGNORE_LINES,
  serverRegistry: LOCAL_SERVERS,
  desiredItems,
  tightenedItems,
  enforcement,
} satisfies HostWiring;
