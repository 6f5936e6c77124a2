/** What this machine's wiring was made from, so that a session can tell cheaply when it has gone stale. @module */
import { readJson } from "../home/derived_files.ts";
import { sha256 } from "../home/hash.ts";
import { bareHome } from "../home/home.ts";
import { valueAt } from "../home/json.ts";
import { LAYOUT } from "../home/layout.ts";
import type { HostName } from "../hosts/mod.ts";
import type { Settings } from "../policy/settings.ts";

/** Where it is kept. */
export const WIRING_STATE = `${LAYOUT.local}/wiring.json`;

/** The facts of the last wiring. */
export interface WiringState {
  hosts: HostName[];
  home: string;
  /** The copy of Kevin that the hosts run. */
  kevin: string;
  version: string;
  /** The `policyDigest` of the settings as they were left. */
  policy: string;
  searchPath?: string;
}

/** The last wiring of the home at `root` on this machine, if it has been wired here. Damage counts as none. */
export function readWiringState(root: string): WiringState | undefined {
  const state = readJson<WiringState>(bareHome(root), WIRING_STATE);
  return Array.isArray(state?.hosts) && typeof state.kevin === "string" ? state : undefined;
}

/** A digest of all that wiring is made from. The allows that Claude Code saves for commands play no part. */
export function policyDigest(files: Settings[]): Promise<string> {
  return sha256(JSON.stringify(files.map(({ value }) => [
    ["deny", "ask", "additionalDirectories"].map((key) => valueAt(value, "permissions", key)),
    [valueAt(value, "permissions", "allow")].flat().filter((rule) => String(rule).startsWith("mcp__")),
    value.env,
    value.sandbox,
  ])));
}
