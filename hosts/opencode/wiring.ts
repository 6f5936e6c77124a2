import { type JsonObject, valueAt } from "../../home/json.ts";
import { entriesOf, fromEntries } from "../../home/merge/entries.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { sharedSkills } from "../common/skills.ts";
import type { DesiredItem, HostWiring, WiringInput } from "../wiring.ts";
import { CONFIG, LAUNCH_FILES, PLUGIN_SETTINGS, SERVER } from "./plugin/names.ts";
import { LOCK, LOCK_NOTICE, LOCKED_SHELL, NATIVE_AGENTS, type PluginSettings } from "./plugin/settings.ts";
import { project } from "./projection.ts";
import { pluginEntry, QUICK_INSTALL, SCHEMA, userSettings } from "./user_files.ts";

const NOTICE =
  `Kevin's plugin did not load, so this session has no memory and every tool is off. Tell the user this first.
If they started OpenCode with \`--pure\`, they can start it without. Otherwise they can run \`kevin doctor\` in a terminal.
`;

function lockedConfig({ kevin, policy: { home } }: WiringInput): JsonObject {
  const lock = { permission: { [LOCK]: "deny" } };
  return {
    ...SCHEMA,
    plugin: [pluginEntry(kevin, { home })],
    ...lock,
    agent: Object.fromEntries(NATIVE_AGENTS.map((name) => [name, lock])),
    shell: LOCKED_SHELL,
    instructions: [`${home}/${LOCK_NOTICE}`],
  };
}

function pluginSettings(input: WiringInput): JsonObject {
  const { policy, searchPath, servers, packHooks } = input;
  const { defaults, rules } = project(input);
  return {
    defaults,
    rules,
    env: Object.fromEntries(Object.entries(policy.env).filter(([name, value]) => !isCredential(name, value))),
    ...searchPath && { searchPath },
    servers: Object.fromEntries(
      servers.filter(({ decision }) => decision !== "deny")
        .map(({ name, start }) => [name, "url" in start ? start : { args: start.command }]),
    ),
    packHooks,
  } satisfies PluginSettings as unknown as JsonObject;
}

function desiredItems(input: WiringInput): DesiredItem[] {
  return [
    { kind: "settings", path: CONFIG, enforced: lockedConfig(input) },
    { kind: "settings", path: PLUGIN_SETTINGS, enforced: pluginSettings(input) },
    { kind: "template", path: LOCK_NOTICE, text: NOTICE, whenFound: "keep" },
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
  // The sandbox puts an empty file at each of these while a command runs.
  ignoreLines: `# OpenCode's settings, which can name programs\n${
    LAUNCH_FILES.filter((name) => name.includes(".json")).join("\n")
  }\n`,
  desiredItems,
  tightenedItems,
  enforcement: (input) => project(input).enforcement,
} satisfies HostWiring;
