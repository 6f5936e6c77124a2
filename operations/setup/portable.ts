/** What every clone of a home has, whichever hosts its machine runs. @module */
import { join } from "path";
import { IDENTITY_STACK, INDEXES, LAYOUT } from "../../home/layout.ts";
import { kevinRoot } from "../../home/places.ts";
import { oneLine, withoutImports } from "../../home/text.ts";
import type { Wanted } from "../../hosts/wiring.ts";
import { type Pack, packVariable } from "../../packs/pack.ts";
import { defaultSettings } from "../../policy/defaults.ts";
import { toolRule } from "../../policy/policy.ts";
import { ACTIONS } from "../actions.ts";

/** Who a new home is for. */
export interface Identity {
  agent: string;
  emoji: string;
  user: string;
  timeZone: string;
}

function templateText(name: string, values: Record<string, string> = {}): string {
  const text = Deno.readTextFileSync(join(kevinRoot(), "home/templates", name));
  return text.replace(/\{\{(\w+)\}\}/g, (_, key) => values[key]!);
}

/** What git cannot carry, or must ignore. A fresh clone needs these before anything else. */
export function groundwork(): Wanted[] {
  const folders = [
    "knowledge/user",
    "knowledge/concepts",
    LAYOUT.sessions,
    LAYOUT.inbox,
    LAYOUT.lessons,
    LAYOUT.projects,
    LAYOUT.reports,
  ];
  return [
    { kind: "block", path: ".gitignore", text: templateText("ignored.txt") },
    { kind: "block", path: ".state/.gitignore", text: templateText("state_ignored.txt") },
    { kind: "block", path: ".gitattributes", text: templateText("attributes.txt") },
    { kind: "folder", path: LAYOUT.secrets, mode: 0o700 },
    { kind: "starter", path: LAYOUT.sentinel, text: templateText("store.txt"), mode: 0o600 },
    // Codex can make a path read-only only if it exists at launch.
    { kind: "starter", path: ".mcp.json", text: '{ "mcpServers": {} }\n' },
    ...[...folders, ".codex", ".agents"].map((path): Wanted => ({ kind: "folder", path })),
    { kind: "starter", path: LAYOUT.catalogue, text: "# Knowledge\n\nNo pages yet.\n" },
    { kind: "starter", path: LAYOUT.taskSummary, text: "# Tasks\n\nNo open tasks.\n" },
  ];
}

/** The manual, the identity stack and the default policy. */
export function templates(identity: Identity): Wanted[] {
  const values = Object.fromEntries(
    Object.entries(identity).map(([key, text]) => [key, withoutImports(oneLine(text))]),
  );
  const imports = [LAYOUT.manual, ...IDENTITY_STACK, ...INDEXES].map((path) => `@../${path}`).join("\n");
  const tools = ACTIONS.flatMap(({ tool, pack, asks }) => tool && !pack ? [{ name: tool, asks: asks ?? false }] : []);
  return [
    { kind: "settings", path: LAYOUT.settings, defaults: defaultSettings(tools) },
    { kind: "template", path: LAYOUT.manual, text: templateText("manual.md"), whenFound: "append" },
    { kind: "template", path: LAYOUT.soul, text: templateText("soul.md"), whenFound: "keep" },
    { kind: "template", path: ".claude/CLAUDE.md", text: templateText("bridge.md", { imports }), whenFound: "append" },
    { kind: "starter", path: LAYOUT.identity, text: templateText("identity.md", values) },
    { kind: "starter", path: LAYOUT.user, text: templateText("user.md", values) },
    { kind: "starter", path: LAYOUT.memory, text: templateText("memory.md") },
  ];
}

/** A pack's grants: all put in place when it has just been enabled, otherwise offered once, and none when it is off. */
export function packGrants(pack: Pack, state: "enabling" | "on" | "off"): Wanted {
  const rules = (decision: string): string[] =>
    Object.keys(pack.tools).filter((tool) => pack.tools[tool] === decision).map(toolRule);
  const grants = {
    env: { [packVariable(pack.name)]: "on" },
    permissions: { ask: rules("ask"), allow: rules("allow") },
  };
  const wish = { enabling: { enforced: grants }, on: { defaults: grants }, off: {} }[state];
  return { kind: "settings", path: LAYOUT.settings, part: pack.name, ...wish };
}
