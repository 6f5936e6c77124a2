import { parse } from "jsonc-parser";
import { textOrEmpty } from "../../home/disk.ts";
import { type JsonObject, textIn, valueAt } from "../../home/json.ts";
import { sharedSkills } from "../common/skills.ts";
import { SERVER } from "../server_name.ts";
import type { DesiredItem, HostWiring, WiringInput } from "../wiring.ts";
import { extensionFile, hooksFile } from "./extension.ts";
import { EXTENSION_FILE, HOOKS, TOKEN_FILE } from "./manifest.ts";
import { enforcement, homeRules } from "./rules.ts";
import { readToken } from "./stamp.ts";
import { extensionName, outerHomes, rulesPath, userFile, userSettings } from "./user_files.ts";

const SETTINGS = ".gemini/settings.json";

/**
 * The home's token. A home that was copied or moved gets a new one. A home inside another takes that one's, since
 * Gemini loads the rules of both.
 */
function tokenOf({ policy, read }: WiringInput): string {
  const [outer] = outerHomes(policy.home);
  if (outer) return readToken(outer)!;
  const { home, token } = read(TOKEN_FILE);
  return home === policy.home && textIn(token) || crypto.randomUUID().replaceAll("-", "").slice(-12);
}

/** The home's servers that the user has also defined for Gemini, whose own definition wins and must get no grant. */
function clashingServers({ servers, read }: WiringInput): string[] {
  if (servers.length === 0) return [];
  const files = [read(SETTINGS), parse(textOrEmpty(userFile("settings.json")))];
  return servers.map(({ name }) => name).filter((name) => files.some((file) => valueAt(file, "mcpServers", name)));
}

function desiredItems(given: WiringInput): DesiredItem[] {
  const clashing = clashingServers(given);
  const input = { ...given, servers: given.servers.filter(({ name }) => !clashing.includes(name)) };
  const { kevin, policy, servers } = input;
  const token = tokenOf(input);
  const includeDirectories = policy.extraDirectories.filter((folder) => input.exists(folder));
  return [
    { kind: "settings", path: TOKEN_FILE, enforced: { home: policy.home, token } },
    { kind: "settings", path: rulesPath(token), enforced: { rule: homeRules(input, token) } },
    { kind: "settings", path: EXTENSION_FILE, enforced: extensionFile(extensionName(policy.home), kevin, servers) },
    { kind: "settings", path: HOOKS, enforced: hooksFile(kevin, input) },
    {
      kind: "settings",
      path: SETTINGS,
      // A `.env` that a script had written could name code for Gemini's hooks to run outside the sandbox.
      defaults: { advanced: { ignoreLocalEnv: true }, privacy: { usageStatisticsEnabled: false } },
      enforced: includeDirectories.length > 0 ? { context: { includeDirectories } } : {},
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
  clashingServers,
  blockFiles: [],
  pluginFiles: [],
  committedFiles: [],
  desiredItems,
  tightenedItems,
  enforcement,
} satisfies HostWiring;
