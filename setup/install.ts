/** The user's install: a copy of the built plugin and its Deno at a path that never changes. @module */
import { dirname, isAbsolute, join } from "path";
import { entries, ifPresent, readFile, realPath, stat } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { readObject } from "../home/json.ts";
import { lockFile } from "../home/lock.ts";
import { installFolder, kevinRoot, stateFolder, userHome } from "../home/places.ts";
import { compareVersions, VERSION } from "../home/version.ts";
import { MARKETPLACES } from "../hosts/claude/wiring.ts";
import { WIRINGS } from "../hosts/wirings.ts";

const MARKETPLACE_FILE = ".claude-plugin/marketplace.json";
const MANIFEST = ".claude-plugin/plugin.json";
/** Only an install has this file. */
const STATE_RECORD = "dist/state-folder";

/** What a built copy of Kevin needs in order to run, relative to its root. */
const PLUGIN_FILES: readonly string[] = [
  ...Object.values(WIRINGS).flatMap(({ pluginFiles }) => pluginFiles),
  "bin",
  "dist",
  "setup/templates",
  "skills",
  "README.md",
  "CHANGELOG.md",
  "docs",
];

/** What installing would do. Paths are absolute. */
export interface InstallPlan {
  folder: string;
  /** Whether the running copy has to be copied there. It is false when the install is already the same. */
  copies: boolean;
  /** The links to make. */
  links: string[];
  /** The paths in `~/.local/bin` that belong to another program. */
  taken: string[];
}

/** The commands that Kevin links into the user's own `bin`, each with the link's path. */
export function commandLinks(): [name: string, link: string][] {
  return ["kevin", "agent"].map((name) => [name, join(userHome(), ".local/bin", name)]);
}

/** A symlink's target as it is written, or `undefined` for anything that is not a symlink. */
export function linkTarget(path: string): string | undefined {
  return ifPresent(() => Deno.lstatSync(path))?.isSymlink ? Deno.readLinkSync(path) : undefined;
}

/** Whether a folder is an install. If an update was killed halfway, the install is at `<folder>.old`. */
export function isInstall(folder: string): boolean {
  return [folder, `${folder}.old`].some((copy) => stat(join(copy, STATE_RECORD)));
}

/** Where the user's install is, or will go. An existing install is found even after `XDG_DATA_HOME` has changed. */
export function findInstall(): string {
  const linked = linkTarget(commandLinks()[0]![1])?.replace(/\/bin\/kevin$/, "");
  const known = [kevinRoot(), installFolder(), ...linked && isAbsolute(linked) ? [linked] : []];
  return realPath(known.find(isInstall) ?? installFolder());
}

/** Whether a program belongs to a built copy of Kevin. */
export function isKevinCommand(path: string): boolean {
  return stat(join(realPath(path), "../../dist/build-id")) !== undefined;
}

/** Lists the plugin's files under a root, without the Deno binary and the state record, which differ for each copy. */
function pluginFiles(root: string, paths: readonly string[] = PLUGIN_FILES): string[] {
  return paths.flatMap((path) => {
    if (/^dist\/(deno|state-folder)$|\.test\.tsx?$/.test(path)) return [];
    const info = stat(join(root, path));
    if (!info?.isDirectory) return info ? [path] : [];
    return pluginFiles(root, entries(join(root, path)).map(({ name }) => `${path}/${name}`));
  });
}

/** Copies the plugin's files, and the Deno that is running, into a folder. */
export function copyPlugin(from: string, to: string): void {
  for (const path of pluginFiles(from)) {
    Deno.mkdirSync(dirname(join(to, path)), { recursive: true });
    Deno.copyFileSync(join(from, path), join(to, path));
    Deno.chmodSync(join(to, path), path.startsWith("bin/") ? 0o755 : 0o644);
  }
  Deno.copyFileSync(Deno.execPath(), join(to, "dist/deno"));
}

function isSameAsRunning(folder: string): boolean {
  const bytes = (root: string, path: string): string | undefined =>
    ifPresent(() => Deno.readFileSync(join(root, path)).toBase64());
  const files = pluginFiles(kevinRoot());
  return stat(join(folder, "dist/deno")) !== undefined &&
    readFile(join(folder, STATE_RECORD)) === `${stateFolder()}\n` && files.join() === pluginFiles(folder).join() &&
    files.every((path) => path === MARKETPLACE_FILE || bytes(folder, path) === bytes(kevinRoot(), path));
}

/** Compares the user's install with the running copy. Writes nothing. */
export function planInstall(): InstallPlan {
  const folder = findInstall();
  const copies = folder !== kevinRoot() && !isSameAsRunning(folder);
  if (copies && entries(folder).length > 0 && readFile(join(folder, "dist/build-id")) === undefined) {
    throw new KevinError(`Cannot install to ${folder}: it holds something else. Move that, or set XDG_DATA_HOME.`);
  }
  const { version = VERSION } = readObject(join(folder, MANIFEST));
  if (compareVersions(String(version), VERSION) > 0) {
    throw new KevinError(
      `The install is Kevin ${version}, and this copy is ${VERSION}. Nothing was changed; use ${folder}/bin/kevin.`,
    );
  }
  const plan: InstallPlan = { folder, copies, links: [], taken: [] };
  for (const [name, link] of commandLinks()) {
    if (linkTarget(link) === join(folder, "bin", name)) continue;
    (!stat(link) || isKevinCommand(link) ? plan.links : plan.taken).push(link);
  }
  return plan;
}

async function replaceInstall(folder: string): Promise<void> {
  Deno.mkdirSync(stateFolder(), { recursive: true });
  using lock = Deno.openSync(join(stateFolder(), "install.lock"), { write: true, create: true });
  await lockFile(lock, "the install");
  const [fresh, old] = [`${folder}.new`, `${folder}.old`];
  if (!stat(folder)) ifPresent(() => Deno.renameSync(old, folder));
  for (const leftover of [fresh, old]) ifPresent(() => Deno.removeSync(leftover, { recursive: true }));
  copyPlugin(kevinRoot(), fresh);
  const marketplace = { ...JSON.parse(readFile(join(fresh, MARKETPLACE_FILE))!), name: MARKETPLACES.install };
  Deno.writeTextFileSync(join(fresh, MARKETPLACE_FILE), `${JSON.stringify(marketplace, null, 2)}\n`);
  Deno.writeTextFileSync(join(fresh, STATE_RECORD), `${stateFolder()}\n`);
  Deno.writeTextFileSync(join(fresh, "deno.json"), `${JSON.stringify({ tasks: { mcp: "sh bin/kevin mcp" } })}\n`);
  ifPresent(() => Deno.renameSync(folder, old));
  Deno.renameSync(fresh, folder);
  ifPresent(() => Deno.removeSync(old, { recursive: true }));
}

/** Installs the running copy and links its commands. */
export async function applyInstall({ folder, copies, links }: InstallPlan): Promise<void> {
  if (copies) await replaceInstall(folder);
  for (const [name, link] of commandLinks().filter(([, link]) => links.includes(link))) {
    Deno.mkdirSync(dirname(link), { recursive: true });
    ifPresent(() => Deno.removeSync(link));
    Deno.symlinkSync(join(folder, "bin", name), link);
  }
}

/** Describes an install plan for the terminal. */
export function describeInstall({ folder, copies, links, taken }: InstallPlan): string[] {
  return [
    copies ? `  install ${folder}/ (the plugin and Deno ${Deno.version.deno})` : `  keep    ${folder}/ (up to date)`,
    ...links.length > 0 ? [`  link    ${links.join(", ")}`] : [],
    ...taken.map((link) => `  keep    ${link}, which is another program; Kevin's is in ${folder}/bin`),
  ];
}
