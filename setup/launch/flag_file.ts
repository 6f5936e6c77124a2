/** The files from which `bin/kevin` reads each role's flags. That script describes their format. @module */
import { basename, dirname, join } from "path";
import { ifAccessible, replaceFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { readLinks } from "../../home/links.ts";
import { SOCKS_VARIABLE } from "../../home/network.ts";
import { recordMove } from "../../home/moves.ts";
import { kevinRoot, userHome } from "../../home/places.ts";
import { FOLDER_VARIABLES, hostFiles } from "../../hosts/mod.ts";
import { builtInRules } from "../../policy/built_in_rules.ts";
import { buildPolicy, type Policy, readPolicy } from "../../policy/policy.ts";
import type { Role } from "../../policy/roles.ts";
import { SETTINGS_FILES } from "../../policy/settings.ts";
import { compiledHooks } from "./launch_folder.ts";
import { deriveFlags } from "./role_flags.ts";

/** The home's policy, or an empty one if the settings are invalid. The role then still starts, and can report why. */
function policyOrEmpty(root: string): Policy {
  try {
    return readPolicy(root);
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return buildPolicy([], { home: root, userHome: userHome() });
  }
}

/**
 * Whether each protected file is a link, and which instruction files are missing. A sandbox treats each kind in its own
 * way, so the wiring is tightened when that changes. Only the server checks, once for each launch.
 */
function linkLines(policy: Policy): string[] {
  return builtInRules(policy, hostFiles()).filter(({ glob }) => !glob).map(({ base, subject }) => {
    const info = ifAccessible(() => Deno.lstatSync(base));
    return (info?.isSymlink ? ">" : !info && subject === "instructions" ? "!" : "<") + base;
  })
    .filter((line) => !line.includes("\n"));
}

/** The folders in which git lists the worktrees of a home's links. A new one may have to be wired, and granted. */
function worktreeLists(root: string | undefined): string[] {
  return readLinks().flatMap(({ home, repository }) =>
    home === root && repository ? [`${repository.gitFolder}/worktrees`] : []
  );
}

/** Returns the text of a role's flag file, and caches it at `path` if that can be written. */
export async function writeFlagFile(
  role: Role,
  root: string | undefined,
  stamp: string,
  path?: string,
): Promise<string> {
  // A confined role could not tell a move from a copy.
  if (root) recordMove(root);
  const started = new Date();
  const policy = root === undefined ? undefined : policyOrEmpty(root);
  const { flags, sources } = deriveFlags(role, policy);
  const settings = root === undefined ? [] : SETTINGS_FILES.map((file) => join(root, file));
  const lists = role === "mcp" || role === "memory" ? worktreeLists(root) : [];
  const watched = [join(kevinRoot(), "dist/build-id"), ...settings, ...sources, ...lists]
    .map((file) => [file, ifAccessible(() => stat(file))?.mtime] as const);
  // A value is cut at its first newline. It then never matches, so the flags are derived at each launch.
  const variables = [...FOLDER_VARIABLES, "XDG_CONFIG_HOME", SOCKS_VARIABLE, "KEVIN_MOUNTS"].map((name) =>
    `$${name}=${Deno.env.get(name)?.split("\n")[0] ?? ""}`
  );
  const text = [
    stamp,
    ...variables,
    ...watched.map(([file, date]) => (date ? "+" : "!") + file),
    ...role === "mcp" && policy ? linkLines(policy) : [],
    `@${root ?? ""}`,
    ...flags,
    ...root === undefined ? [] : (await compiledHooks(root, role, flags)).map((binary) => `=${binary}`),
    ".\n",
  ].join("\n");
  if (path === undefined) return text;
  // On a full or read-only disk nothing is cached, and the flags are derived at every launch.
  ifAccessible(() => {
    Deno.mkdirSync(dirname(path), { recursive: true });
    // Files of one name share a marker, which must keep the oldest of their dates.
    for (const [file, date] of watched.toSorted(([, a], [, b]) => Number(b ?? 0) - Number(a ?? 0))) {
      if (!date) continue;
      const marker = `${path}.${basename(file)}`;
      Deno.writeTextFileSync(marker, "");
      Deno.utimeSync(marker, date, new Date(date.getTime() - 1));
    }
    replaceFile(path, text, 0o600);
    // The file is dated just before the settings were read, so that an edit made meanwhile counts as newer.
    Deno.utimeSync(path, started, new Date(started.getTime() - 10));
  });
  return text;
}
