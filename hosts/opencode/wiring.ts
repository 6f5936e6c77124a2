import { type Json, type JsonObject, valueAt } from "../../home/json.ts";
import { entriesOf, fromEntries } from "../../home/merge/entries.ts";
import { plainVariables } from "../../policy/variables.ts";
import { sharedSkills } from "../common/skills.ts";
import { SERVER } from "../server_name.ts";
import type { DesiredItem, HostWiring, WiringInput } from "../wiring.ts";
import { CONFIG, LAUNCH_FILES, PLUGIN_SETTINGS } from "./plugin/names.ts";
import { LOCK, LOCK_NOTICE, LOCKED_SHELL, NATIVE_AGENTS, type PluginSettings } from "./plugin/settings.ts";
import { project } from "./projection.ts";
import { pluginEntry, QUICK_INSTALL, SCHEMA, userSettings } from "./user_files.ts";

const NOTICE =
  `Kevin's plugin did not load, so this session has no memory and every tool is off. Tell the user this first.
If they started OpenCode with \`--pure\`, they can start it without. Otherwise they can run \`kevin doctor\` in a terminal.
`;

const UNWIRED_NOTICE =
  `This Kevin home is not set up for OpenCode, so every tool is off to protect its secrets. Tell the user this first.
They can quit, run \`kevin init\` in a terminal, and start OpenCode again.
`;

/** The config that keeps every tool off, with any `plugin` that lifts the lock, and what the model is told meanwhile. */
function lockItems({ policy: { home } }: WiringInput, notice: string, plugin?: Json): DesiredItem[] {
  const lock = { permission: { [LOCK]: "deny" } };
  const config = {
    ...SCHEMA,
    ...plugin ? { plugin: [plugin] } : {},
    ...lock,
    agent: Object.fromEntries(NATIVE_AGENTS.map((name) => [name, lock])),
    shell: LOCKED_SHELL,
    instructions: [`${home}/${LOCK_NOTICE}`],
  };
  return [
    // With snapshots, `/undo` takes back all that changed in the home during a turn, also what other sessions stored.
    { kind: "settings", path: CONFIG, enforced: config, defaults: { snapshot: false } },
    { kind: "template", path: LOCK_NOTICE, text: notice, whenFound: "keep" },
  ];
}

function pluginSettings(input: WiringInput): JsonObject {
  const { policy, searchPath, servers, packHooks, watchedNames } = input;
  const { defaults, rules } = project(input);
  return {
    defaults,
    rules,
    env: plainVariables(policy),
    ...searchPath && { searchPath },
    servers: Object.fromEntries(
      servers.filter(({ decision }) => decision !== "deny")
        .map(({ name, start, timeoutMs }) => [
          name,
          { ..."url" in start ? start : { args: start.command }, ...timeoutMs && { timeoutMs } },
        ]),
    ),
    packHooks,
    watchedNames,
  } satisfies PluginSettings as unknown as JsonObject;
}

function desiredItems(input: WiringInput): DesiredItem[] {
  return [
    ...lockItems(input, NOTICE, pluginEntry(input.kevin, { home: input.policy.home })),
    { kind: "settings", path: PLUGIN_SETTINGS, enforced: pluginSettings(input) },
    // Unless it finds these two, OpenCode downloads its plugin library into the folder, and waits for that.
    { kind: "folder", path: ".opencode/node_modules" },
    {
      kind: "settings",
      path: ".opencode/package-lock.json",
      defaults: { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } },
    },
    ...sharedSkills(input),
  ];
}

function tightenedItems(input: WiringInput, applied: (path: string) => JsonObject): DesiredItem[] {
  const was = applied(PLUGIN_SETTINGS);
  const tools = Object.keys(valueAt(was, "rules", "allow") ?? {})
    .flatMap((name) => name.startsWith(`${SERVER}_`) ? [name.slice(SERVER.length + 1)] : []);
  // Of the rules that match a call, the plugin puts the strictest last, so an old grant need not be taken out.
  const added = entriesOf(pluginSettings({ ...input, tools }))
    .filter(({ path: [part, decision] }) => (part === "rules" || part === "defaults") && decision !== "allow");
  return [{ kind: "settings", path: PLUGIN_SETTINGS, enforced: fromEntries([...entriesOf(was), ...added]) }];
}

/** OpenCode's files are all generated from the home's settings. */
export default {
  sandboxPrograms: { bwrap: "bubblewrap" },
  trustAdvice: "It asks no question about trust.",
  folderTrust: QUICK_INSTALL,
  userSettings,
  blockFiles: [],
  pluginFiles: [],
  committedFiles: [],
  // Kevin's sandbox puts an empty file at each of these while a command runs. Codex's leaves its own there.
  ignoreLines: `# OpenCode's settings, which can name programs\n${
    LAUNCH_FILES.filter((name) => name.includes(".json")).join("\n")
  }\n`,
  desiredItems,
  unwiredItems: (input) => lockItems(input, UNWIRED_NOTICE),
  tightenedItems,
  enforcement: (input) => project(input).enforcement,
} satisfies HostWiring;
