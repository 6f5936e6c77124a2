/** The files and folders that every home has, whichever hosts its machine runs. @module */
import { dirname, join } from "path";
import { stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { kevinRoot } from "../../home/places.ts";
import { oneLine, withoutImports } from "../../home/text.ts";
import { HOST_NAMES, MANIFESTS, POLICY_PATHS, WIRING_FOLDERS } from "../../hosts/mod.ts";
import type { DesiredItem } from "../../hosts/wiring.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import { packVariable } from "../../packs/enabled.ts";
import type { Pack } from "../../packs/pack.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { defaultSettings } from "../../policy/defaults.ts";
import { toolRule } from "../../policy/policy.ts";

/** Who a new home is for. */
export interface Identity {
  agent: string;
  emoji: string;
  user: string;
  timeZone: string;
}

function templateText(name: string, values: Record<string, string> = {}): string {
  const text = Deno.readTextFileSync(join(kevinRoot(), "setup/templates", name));
  return text.replace(/\{\{(\w+)\}\}/g, (_, key) => values[key]!);
}

const MACHINE_PATHS = [...new Set(MANIFESTS.flatMap(({ machinePaths }) => machinePaths))];

/**
 * The sandboxes put an empty placeholder at each instruction file that is missing from the home's root or the launch
 * folder. A host's main file is ignored only at the root, and only while the user has none.
 */
function instructionLines(root: string): string[] {
  return MANIFESTS.flatMap(({ instructionFiles: [main, ...personal] }) =>
    main === LAYOUT.manual || stat(join(root, main!))?.size ? personal : [`/${main}`, ...personal]
  );
}

function ignoreList(root: string): string {
  const machinePaths = [...MACHINE_PATHS.map((path) => `/${path}`), ...instructionLines(root)].join("\n");
  return templateText("ignored.txt", { machinePaths }) +
    HOST_NAMES.map((host) => WIRINGS[host].ignoreLines ?? "").join("");
}

/** The ignore lists, and the folders and files that git does not store. A fresh clone needs these first. */
export function baseLayout(root: string): DesiredItem[] {
  const folders = [
    "knowledge/user",
    "knowledge/concepts",
    dirname(LAYOUT.memory),
    LAYOUT.sessions,
    LAYOUT.inbox,
    LAYOUT.lessons,
    LAYOUT.projects,
    LAYOUT.reports,
  ];
  return [
    { kind: "block", path: ".gitignore", text: ignoreList(root) },
    { kind: "block", path: ".state/.gitignore", text: templateText("state_ignored.txt") },
    { kind: "block", path: ".gitattributes", text: templateText("attributes.txt") },
    { kind: "folder", path: LAYOUT.secrets, mode: 0o700 },
    { kind: "starter", path: LAYOUT.sentinel, text: templateText("store.txt"), mode: 0o600 },
    // Codex can make a path read-only only if it exists at launch.
    { kind: "starter", path: ".mcp.json", text: '{ "mcpServers": {} }\n' },
    ...[...folders, ...WIRING_FOLDERS.filter((folder) => MACHINE_PATHS.includes(folder))].map((path): DesiredItem => ({
      kind: "folder",
      path,
    })),
    { kind: "starter", path: LAYOUT.catalogue, text: "# Knowledge\n\nNo pages yet.\n" },
    { kind: "starter", path: LAYOUT.taskSummary, text: "# Tasks\n\nNo open tasks.\n" },
  ];
}

/** The settings that a new home starts with. */
export function defaultPolicy(tools: readonly ToolSummary[]): DesiredItem {
  const defaults = defaultSettings(tools.filter(({ pack }) => !pack), POLICY_PATHS);
  return { kind: "settings", path: LAYOUT.settings, defaults };
}

/** The manual, the identity files, and the files through which a host loads them. */
export function templates(identity: Identity): DesiredItem[] {
  const values = Object.fromEntries(
    Object.entries(identity).map(([key, text]) => [key, withoutImports(oneLine(text))]),
  );

  return [
    { kind: "template", path: LAYOUT.manual, text: templateText("manual.md"), whenFound: "append" },
    { kind: "template", path: LAYOUT.soul, text: templateText("soul.md"), whenFound: "keep" },
    ...HOST_NAMES.flatMap((host) => WIRINGS[host].committedFiles),
    { kind: "starter", path: LAYOUT.identity, text: templateText("identity.md", values) },
    { kind: "starter", path: LAYOUT.user, text: templateText("user.md", values) },
    { kind: "starter", path: LAYOUT.memory, text: templateText("memory.md") },
  ];
}

/**
 * A pack's entries in the settings. They are enforced while the pack is being enabled, are defaults that the user may
 * change while it is on, and are removed when it is off.
 */
export function packGrants(pack: Pack, state: "enabling" | "on" | "off"): DesiredItem {
  const rules = (decision: string): string[] =>
    Object.keys(pack.tools).filter((tool) => pack.tools[tool] === decision).map(toolRule);
  const grants = {
    env: { [packVariable(pack.name)]: "on" },
    permissions: { ask: rules("ask"), allow: rules("allow") },
  };
  const entries = { enabling: { enforced: grants }, on: { defaults: grants }, off: {} }[state];
  return { kind: "settings", path: LAYOUT.settings, part: pack.name, ...entries };
}
