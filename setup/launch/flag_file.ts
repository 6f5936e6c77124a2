/** The files from which `bin/kevin` reads each role's flags. That script describes their format. @module */
import { basename, dirname, join } from "path";
import { replaceFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { kevinRoot, userHome } from "../../home/places.ts";
import { FOLDER_VARIABLES } from "../../hosts/mod.ts";
import { buildPolicy, type Policy, readPolicy } from "../../policy/policy.ts";
import type { Role } from "../../policy/roles.ts";
import { SETTINGS_FILES } from "../../policy/settings.ts";
import { compiledHooks } from "./compiled_hooks.ts";
import { deriveFlags } from "./role_flags.ts";

/** Settings that do not parse grant nothing. The role still starts, so that it can say what is wrong. */
function policyOrNone(root: string): Policy {
  try {
    return readPolicy(root);
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return buildPolicy([], { home: root, userHome: userHome() });
  }
}

/** The text of a role's flag file, which is also stored at `path` where that is possible. */
export async function writeFlagFile(
  role: Role,
  root: string | undefined,
  stamp: string,
  path?: string,
): Promise<string> {
  const started = new Date();
  const { flags, sources } = deriveFlags(role, root === undefined ? undefined : policyOrNone(root));
  const settings = root === undefined ? [] : SETTINGS_FILES.map((file) => join(root, file));
  const watched = [join(kevinRoot(), "dist/build-id"), ...settings, ...sources]
    .map((file) => [file, stat(file)?.mtime] as const);
  // A line cannot hold a line end. A value that is cut at one never matches, so the flags are derived at each launch.
  const variables = [...FOLDER_VARIABLES, "XDG_CONFIG_HOME"].map((name) =>
    `$${name}=${Deno.env.get(name)?.split("\n")[0] ?? ""}`
  );
  const text = [
    stamp,
    ...variables,
    ...watched.map(([file, date]) => (date ? "+" : "!") + file),
    ...flags,
    ...root === undefined ? [] : (await compiledHooks(root, role, flags)).map((binary) => `=${binary}`),
    ".\n",
  ].join("\n");
  if (path === undefined) return text;
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    for (const [file, date] of watched) {
      if (!date) continue;
      const marker = `${path}.${basename(file)}`;
      Deno.writeTextFileSync(marker, "");
      Deno.utimeSync(marker, date, new Date(date.getTime() - 1));
    }
    replaceFile(path, text, 0o600);
    // Dated from before the settings were read, and a little more as file times are coarse, so no edit is missed.
    Deno.utimeSync(path, started, new Date(started.getTime() - 10));
  } catch {
    // On a full or read-only disk the flags are derived at every launch.
  }
  return text;
}
