/** What the `sandbox` settings say, apart from their paths. @module */
import { valueAt } from "../home/json.ts";
import type { SettingsFile } from "./settings.ts";

/** The switches that hold for Kevin's own sandbox. Each is the safe one unless a settings file says otherwise. */
export interface SandboxSwitches {
  /** False under `sandbox.enabled: false`. */
  isEnabled: boolean;
  /** False under `sandbox.failIfUnavailable: false`. */
  isRequired: boolean;
  /** Whether `sandbox.network.allowedDomains` has `*`, and no domain is denied. */
  hasNetwork: boolean;
  /** True under `sandbox.network.allowAllUnixSockets: true`. */
  hasSockets: boolean;
  /** The paths in `sandbox.network.allowUnixSockets`. */
  sockets: string[];
  /** False under `sandbox.allowUnsandboxedCommands: false`. An approved command then writes no folder more. */
  canWiden: boolean;
}

/** Reads the switches. The later file wins, and lists are joined. */
export function sandboxSwitches(files: SettingsFile[]): SandboxSwitches {
  const values = (...keys: string[]): unknown[] =>
    files.flatMap(({ value }) => valueAt(value, "sandbox", ...keys) ?? []);
  return {
    isEnabled: values("enabled").at(-1) !== false,
    isRequired: values("failIfUnavailable").at(-1) !== false,
    hasNetwork: values("network", "allowedDomains").includes("*") && values("network", "deniedDomains").length === 0,
    hasSockets: values("network", "allowAllUnixSockets").at(-1) === true,
    sockets: values("network", "allowUnixSockets").filter((path) => typeof path === "string"),
    canWiden: values("allowUnsandboxedCommands").at(-1) !== false,
  };
}
