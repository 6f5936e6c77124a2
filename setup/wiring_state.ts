/** What this machine's wiring was made from, so that a session can tell cheaply when it has gone stale. @module */
import { readJson } from "../home/derived_files.ts";
import { sha256 } from "../home/hash.ts";
import { bareHome } from "../home/home.ts";
import { valueAt } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import type { HostName } from "../hosts/mod.ts";
import type { SettingsFile } from "../policy/settings.ts";
import type { FoundPaths } from "./reconciler/found_paths.ts";

/** What the home was last wired with on this machine. */
export interface WiringState {
  hosts: HostName[];
  home: string;
  /** The copy of Kevin that the hosts run. */
  kevin: string;
  version: string;
  /** The `policyDigest` of the settings after wiring. */
  policy: string;
  searchPath?: string;
  /** The `listDigest` of the MCP servers when the user last saw them all. It is absent until they have. */
  serverList?: string;
  /** For each host, the MCP servers whose rules are in its wiring, each with its `unaskedTools`. */
  servers?: Partial<Record<HostName, Record<string, string[]>>>;
  /** For the server, which rewires the home but may not look outside it. */
  found?: FoundPaths;
}

/** The wiring state of the home at `root`, or `undefined` when it is missing or damaged. */
export function readWiringState(root: string): WiringState | undefined {
  const state = readJson<WiringState>(bareHome(root), LAYOUT.wiring);
  return Array.isArray(state?.hosts) && typeof state.kevin === "string" ? state : undefined;
}

/** A hash of the settings that wiring depends on. It leaves out the command allows that Claude Code saves by itself. */
export function policyDigest(files: SettingsFile[]): Promise<string> {
  return sha256(JSON.stringify(files.map(({ value }) => [
    ["deny", "ask", "additionalDirectories"].map((key) => valueAt(value, "permissions", key)),
    [valueAt(value, "permissions", "allow")].flat().filter((rule) => String(rule).startsWith("mcp__")),
    value.env,
    value.sandbox,
  ])));
}
