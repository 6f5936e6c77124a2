/** Where a home's flag files and compiled hooks are kept. @module */
import { join } from "path";
import { entries, ifAccessible, readFile, replaceFile, stat } from "../../home/disk.ts";
import { sha256 } from "../../home/hash.ts";
import { LAYOUT } from "../../home/layout.ts";
import { kevinRoot, stateFolder } from "../../home/places.ts";
import type { Role } from "../../policy/roles.ts";

/** The folder, outside the home, that holds its flag files and compiled hooks. */
export function launchFolder(root: string): string {
  return join(stateFolder(), "homes", root);
}

/** The folder that holds the sandbox's cached plans. `bin/sandbox` knows it too. */
export function sandboxFolder(): string {
  return join(stateFolder(), "sandboxes");
}

/** Notes a home that no host has run in yet, with a flag file that no role reads. */
export function recordHome(root: string): void {
  Deno.mkdirSync(launchFolder(root), { recursive: true });
  replaceFile(join(launchFolder(root), "none.flags"), "");
}

/** The homes at or under a folder that were set up on this machine, or that a host has run in. */
export function launchedHomesIn(folder: string): string[] {
  const found = entries(launchFolder(folder));
  const isHome = found.some(({ name }) => name.endsWith(".flags")) &&
    ifAccessible(() => stat(join(folder, LAYOUT.marker)));
  const below = found.flatMap(({ name, isDirectory }) => isDirectory ? launchedHomesIn(join(folder, name)) : []);
  return isHome ? [folder, ...below] : below;
}

/** The folder for a role's binaries. It is named by a hash of the build and flags, so stale ones are not found. */
export async function compiledFolder(root: string, role: Role, flags: string[]): Promise<string> {
  const build = readFile(join(kevinRoot(), "dist/build-id"));
  return join(launchFolder(root), `${role}.compiled`, (await sha256(JSON.stringify([build, flags]))).slice(0, 16));
}

/** The binaries that passed their self-test with exactly these flags. */
export async function compiledHooks(root: string, role: Role, flags: string[]): Promise<string[]> {
  const folder = await compiledFolder(root, role, flags);
  return entries(folder).map(({ name }) => join(folder, name));
}
