/** Checks paths outside the home's own folders against the policy, after following links. @module */
import { resolve } from "path";
import { ifAccessible, isWithin, realPath } from "../home/disk.ts";
import { expandTilde } from "./path_rule.ts";
import { forOwnTools, pathDenial, type Policy } from "./policy.ts";

/** Makes a path from the settings or the model absolute: `~` is expanded, and a relative path starts at the home. */
export function resolveFromHome(policy: Policy, path: string): string {
  return resolve(policy.home, expandTilde(path, policy));
}

/** Returns a path's real path, or `undefined` if this process cannot resolve it, as when its Deno flags forbid that. */
export function accessibleRealPath(path: string): string | undefined {
  return ifAccessible(() => realPath(path));
}

/** Returns the real paths of the policy's extra directories, leaving out those that cannot be resolved. */
export function grantedFolders(policy: Policy): string[] {
  return policy.extraDirectories.flatMap((folder) => accessibleRealPath(folder) ?? []);
}

/**
 * Returns the rule that denies an access to a real path. When an extra directory is a link, rules that use the link's
 * name count too.
 */
export function denyingRule(policy: Policy, real: string, access: "read" | "write"): string | undefined {
  const aliases = policy.extraDirectories.flatMap((folder) => {
    const target = accessibleRealPath(folder);
    return target && target !== folder && isWithin(real, target) ? [folder + real.slice(target.length)] : [];
  });
  const binding = forOwnTools(policy);
  return [real, ...aliases].map((path) => pathDenial(binding, path, access)?.text).find(Boolean);
}
