/** Paths outside the home's own folders, judged by the policy and by where they really lead. @module */
import { resolve } from "path";
import { isWithin, realPath } from "../home/disk.ts";
import { pathDenial, type Policy } from "./policy.ts";

/** A path from the settings or the model, made absolute. */
export function absolute(policy: Policy, path: string): string {
  return resolve(policy.home, path.replace(/^~(?=\/|$)/, () => policy.userHome));
}

/** Where a path leads, or `undefined` when that cannot be seen, as outside the server's flags. */
export function visiblePath(path: string): string | undefined {
  try {
    return realPath(path);
  } catch (error) {
    const kinds = [Deno.errors.NotCapable, Deno.errors.PermissionDenied, Deno.errors.FilesystemLoop];
    if (kinds.some((kind) => error instanceof kind)) return undefined;
    throw error;
  }
}

/** The policy's extra directories, by their real paths. */
export function grantedFolders(policy: Policy): string[] {
  return policy.extraDirectories.flatMap((folder) => visiblePath(folder) ?? []);
}

/** The rule that denies an access to a real path, under that name or the one that its extra directory gives it. */
export function denyingRule(policy: Policy, real: string, access: "read" | "write"): string | undefined {
  const aliases = policy.extraDirectories.flatMap((folder) => {
    const target = visiblePath(folder);
    return target && target !== folder && isWithin(real, target) ? [folder + real.slice(target.length)] : [];
  });
  return [real, ...aliases].map((path) => pathDenial(policy, path, access)?.text).find(Boolean);
}
