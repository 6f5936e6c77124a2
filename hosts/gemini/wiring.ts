import type { JsonObject } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { sharedSkills } from "../common/skills.ts";
import type { DesiredItem, HostWiring, WiringInput } from "../wiring.ts";
import { extensionFile, hooksFile } from "./extension.ts";
import { EXTENSION_FILE, HOOKS, SERVER, TOKEN_FILE } from "./manifest.ts";
import { enforcement, homeRules } from "./rules.ts";
import { extensionName, rulesPath, userSettings } from "./user_files.ts";

/** The home's token. A home that was copied or moved gets a new one. */
function tokenOf({ policy, read }: WiringInput): string {
  const { home, token } = read(TOKEN_FILE);
  return home === policy.home && textIn(token) || crypto.randomUUID().replaceAll("-", "").slice(-12);
}

function desiredItems(input: WiringInput): DesiredItem[] {
  const { kevin, policy, servers, packHooks, exists } = input;
  const token = tokenOf(input);
  return [
    { kind: "settings", path: TOKEN_FILE, enforced: { home: policy.home, token } },
    { kind: "settings", path: rulesPath(token), enforced: { rule: homeRules(input, token) } },
    { kind: "settings", path: EXTENSION_FILE, enforced: extensionFile(extensionName(policy.home), kevin, servers) },
    { kind: "settings", path: HOOKS, enforced: hooksFile(kevin, "home", packHooks) },
    {
      kind: "settings",
      path: ".gemini/settings.json",
      defaults: {
        privacy: { usageStatisticsEnabled: false },
        context: { includeDirectories: policy.extraDirectories.filter(exists) },
      },
    },
    ...sharedSkills(input),
  ];
}

function tightenedItems(input: WiringInput, applied: (path: string) => JsonObject): DesiredItem[] {
  const token = textIn(applied(TOKEN_FILE).token);
  if (!token) return [];
  const kept = applied(rulesPath(token));
  // The input lists none of Kevin's tools here, so they are taken from the rules that were applied.
  const tools = (kept.rule as JsonObject[] ?? []).filter(({ mcpName }) => mcpName === SERVER)
    .map(({ toolName }) => String(toolName));
  const rule = homeRules({ ...input, tools }, token).filter(({ decision }) => decision !== "allow");
  return [{ kind: "settings", path: rulesPath(token), defaults: kept, enforced: { rule } }];
}

/** Gemini's files are all generated from the home's settings. */
export default {
  sandboxPrograms: { bwrap: "bubblewrap" },
  trustAdvice: "Kevin's banner appears with your first prompt.",
  userSettings,
  blockFiles: [],
  pluginFiles: [],
  committedFiles: [],
  desiredItems,
  tightenedItems,
  enforcement,
} satisfies HostWiring;
