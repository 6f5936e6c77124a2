import { join } from "path";
import { isWithin, stat } from "../../home/disk.ts";
import { KevinError, RefusedPath } from "../../home/error.ts";
import { LAYOUT } from "../../home/layout.ts";
import { typedPath } from "../../home/places.ts";
import type { Call } from "../../policy/action.ts";
import { accessibleRealPath, denyingRule, grantedFolders, resolveFromHome } from "../../policy/granted_paths.ts";
import type { Policy } from "../../policy/policy.ts";
import { SEED_LIMITS } from "./kinds.ts";
import { SeedError } from "./zip.ts";

/** Resolves a path from the model and checks it against the agent's policy, because the server itself can read more. */
function permittedPath(policy: Policy, given: string): string {
  const named = resolveFromHome(policy, given);
  const real = given.includes("\0") ? undefined : accessibleRealPath(named);
  if (real === undefined || ![policy.home, ...grantedFolders(policy)].some((folder) => isWithin(real, folder))) {
    const reason =
      "it is outside the home and its extra directories. The user can move it into the home, or run `kevin seed import`";
    throw new RefusedPath(given, "read", reason);
  }
  if (isWithin(real, join(policy.home, LAYOUT.secrets))) {
    throw new RefusedPath(given, "read", "it is in the secret store");
  }
  const rule = denyingRule(policy, real, "read") ?? denyingRule(policy, named, "read");
  if (rule) throw new RefusedPath(given, "read", `the rule ${rule} denies it`);
  return real;
}

/** The bytes of the zip that a caller names. */
export function readZip(given: string, { home, caller }: Call): Uint8Array {
  const path = caller === "person" ? typedPath(given) : permittedPath(home.policy, given);
  const info = stat(path);
  if (!info?.isFile) throw new KevinError(`There is no file at ${path}. Give the path of a seed's zip.`);
  if (info.size > SEED_LIMITS.zipBytes) throw new SeedError(`it is over ${SEED_LIMITS.zipBytes >> 20} MiB`);
  return Deno.readFileSync(path);
}
