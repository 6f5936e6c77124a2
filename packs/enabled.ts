import type { Policy } from "../policy/policy.ts";

const PREFIX = "KEVIN_PACK_";

/** The name of the variable in the settings' `env` that enables a pack. */
export function packVariable(name: string): string {
  return PREFIX + name.toUpperCase();
}

export function isEnabled(policy: Policy, name: string): boolean {
  return policy.env[packVariable(name)] === "on";
}

/** Whether the settings enable any pack. A hook asks this first, to avoid loading the manifests. */
export function hasEnabledPacks(policy: Policy): boolean {
  return Object.entries(policy.env).some(([name, value]) => name.startsWith(PREFIX) && value === "on");
}
