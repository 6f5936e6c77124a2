/** The list of hosts. All the code for a host is in the folder that has its name. @module */
import { UsageError } from "../home/error.ts";
import { OWN_POLICY_PATHS } from "../home/layout.ts";
import { configFolder, installFolder, kevinRoot, stateFolder, userHome } from "../home/places.ts";
import { listInWords } from "../home/text.ts";
import type { HostFiles } from "../policy/built_in_rules.ts";
import claudeHooks from "./claude/hooks.ts";
import { CLAUDE } from "./claude/manifest.ts";
import codexHooks from "./codex/hooks.ts";
import { CODEX } from "./codex/manifest.ts";
import geminiHooks from "./gemini/hooks.ts";
import { GEMINI } from "./gemini/manifest.ts";
import type { HostHooks } from "./hooks.ts";
import { type HostManifest, userFiles } from "./manifest.ts";
import opencodeHooks from "./opencode/hooks.ts";
import { OPENCODE } from "./opencode/manifest.ts";

/** Each host's manifest and hook protocol. The larger parts of a host are loaded with `loadFromEachHost`. */
export const HOSTS = {
  claude: host(CLAUDE, claudeHooks),
  codex: host(CODEX, codexHooks),
  opencode: host(OPENCODE, opencodeHooks),
  gemini: host(GEMINI, geminiHooks),
};

function host(manifest: HostManifest, hooks: HostHooks): HostManifest & { hooks: HostHooks } {
  return { ...manifest, hooks };
}

/** A host's short name, as in `--hook-protocol=` and `--with`. */
export type HostName = keyof typeof HOSTS;

/** The hosts' short names. The first is the default wherever one is needed. */
export const HOST_NAMES = Object.keys(HOSTS) as [HostName, ...HostName[]];

/** The hosts' manifests, in the order of `HOST_NAMES`. */
export const MANIFESTS: readonly HostManifest[] = Object.values(HOSTS);

/** The folders of a home that hold the hosts' wiring. */
export const WIRING_FOLDERS: readonly string[] = [...new Set(MANIFESTS.flatMap(({ wiringFolders }) => wiringFolders))];

/** The hosts' settings files in a home. */
export const HOST_SETTINGS_FILES: readonly string[] = MANIFESTS.flatMap(({ settingsFiles }) => settingsFiles);

/** The names from which a host loads settings or code, in its launch folder or a folder above it. */
export const LAUNCH_NAMES: string[] = MANIFESTS.flatMap(({ kevinSandbox }) => kevinSandbox?.launchFiles ?? []);

/** The paths of a home that decide how the agent is confined. The agent may read them and never write them. */
export const POLICY_PATHS: readonly string[] = [...WIRING_FOLDERS, ...OWN_POLICY_PATHS];

/** The environment variables that override the paths of the hosts' own folders. */
export const FOLDER_VARIABLES: readonly string[] = MANIFESTS.map(({ user }) => user.variable);

/** The hosts' files that the built-in rules protect, under the current environment. */
export function hostFiles(): HostFiles {
  return {
    signIns: MANIFESTS.flatMap((host) => userFiles(host, host.user.signIns)),
    launchFiles: LAUNCH_NAMES.filter((name) => !WIRING_FOLDERS.includes(name)),
    instructionFiles: MANIFESTS.flatMap(({ instructionFiles }) => instructionFiles),
  };
}

/** The paths outside any home that decide how Kevin and the hosts run on this machine. */
export function machinePaths(): string[] {
  return [
    ...[kevinRoot(), installFolder(), stateFolder(), configFolder()],
    ...["kevin", "agent"].map((name) => `${userHome()}/.local/bin/${name}`),
    ...MANIFESTS.flatMap((host) => userFiles(host, host.user.settings)),
  ];
}

/** Checks a host's name that a user typed. */
export function hostName(text: string | undefined): HostName {
  const name = HOST_NAMES.find((name) => name === text);
  if (!name) throw new UsageError(`Unknown host "${text ?? ""}". Use ${listInWords(HOST_NAMES, "or")}.`);
  return name;
}

/** The title of the host that a stored record names. An unknown name is returned unchanged. */
export function hostTitle(name: string): string {
  return Object.hasOwn(HOSTS, name) ? HOSTS[name as HostName].title : name;
}

/** Loads one part of every host. `load` imports the file from the host's folder, which exports the part by default. */
export async function loadFromEachHost<Part>(
  load: (host: HostName) => Promise<{ default: Part }>,
): Promise<Record<HostName, Part>> {
  return Object.fromEntries(await Promise.all(HOST_NAMES.map(async (host) => [host, (await load(host)).default])));
}
