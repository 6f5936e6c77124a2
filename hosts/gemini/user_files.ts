/**
 * Gemini reads a project's settings only in the launch folder, and ignores its rules files. So that a home works from
 * any subfolder, the user's own files point Gemini to the home's extension and rules, for that folder tree alone.
 * @module
 */
import { join } from "path";
import { ifAccessible, parentFolders } from "../../home/disk.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { readObject, valueAt } from "../../home/json.ts";
import { hostFolder } from "../manifest.ts";
import type { UserSettings } from "../wiring.ts";
import { EXTENSION, GEMINI } from "./manifest.ts";
import { readToken } from "./stamp.ts";

/** How many folders below a home's root Gemini can be launched and still find the rules. */
export const MAX_DEPTH = 10;

/** The path of one of the user's own Gemini files. */
export const userFile = (name: string): string => join(hostFolder(GEMINI), name);

/** The name of a home's extension. Gemini loads no extension at all if two share a name. */
export const extensionName = (root: string): string => `kevin-${fingerprint(root).slice(0, 8)}`;

/** The path of the rules file in a home or a linked folder. Another folder cannot guess it, and so grant itself more. */
export const rulesPath = (token: string | undefined): string => `.gemini/kevin-${token}.toml`;

/** The entries that turn an extension on in these folder trees, and off everywhere else. */
export function enablement(name: string, folders: string[]): UserSettings {
  const overrides = ["!/*", ...folders.map((folder) => `${folder}/*`)];
  return { path: userFile("extensions/extension-enablement.json"), entries: { [name]: { overrides } } };
}

/** Whether an extension is on in a folder. The last entry that covers the folder decides. */
export function isEnabled(name: string, folder: string): boolean {
  const overrides = valueAt(readObject(userFile("extensions/extension-enablement.json")), name, "overrides");
  const last = [overrides ?? []].flat().map(String).findLast((entry) => {
    const path = entry.replace(/^!/, "");
    return path.endsWith("*") ? `${folder}/`.startsWith(path.slice(0, -1)) : `${folder}/` === path;
  });
  return !last?.startsWith("!");
}

/** Gemini puts the nearest `.env` in the environment of its hooks and shell, where these would run code unsandboxed. */
const CODE_VARIABLES = [
  ..."BASH_ENV SHELLOPTS BASHOPTS PS4 NODE_OPTIONS GCONV_PATH RIPGREP_CONFIG_PATH".split(" "),
  ..."LD_PRELOAD LD_AUDIT LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME".split(
    " ",
  ),
];

/** The entries that make Gemini look for the rules file from the launch folder up, and keep a `.env` from running code. */
function ownSettings(root: string): UserSettings {
  const path = userFile("settings.json");
  const listed = [readObject(path).policyPaths ?? []].flat().map(String);
  const hasOwn = listed.some((entry) => !/\/kevin-\w+(\.toml|\/\.\.)$/.test(entry));
  // Any entry here replaces the default folder. Each home spells that differently, so that it can remove its own entry.
  const standard = `~/.gemini/policies/${extensionName(root)}/..`;
  const above = Array.from({ length: MAX_DEPTH + 1 }, (_, depth) => "../".repeat(depth) + rulesPath(readToken(root)));
  const policyPaths = [...hasOwn && !listed.includes(standard) ? [] : [standard], ...above];
  return {
    path,
    entries: { policyPaths, advanced: { excludedEnvVars: CODE_VARIABLES } },
    purpose: "finds this home's rules, and takes no variable that loads code from any folder's .env",
  };
}

/** The homes that hold this one and are wired for Gemini, nearest first. */
export function outerHomes(root: string): string[] {
  return parentFolders(root).filter((folder) => ifAccessible(() => readToken(folder)))
    .sort((a, b) => b.length - a.length);
}

/** What a home needs in the user's own files. The extension is turned off before it appears. */
export function userSettings(root: string): UserSettings[] {
  const [name, trust] = [extensionName(root), userFile("trustedFolders.json")];
  const { path, entries } = enablement(name, [root]);
  const outer = outerHomes(root).map((home) => [extensionName(home), { overrides: [`!${root}/*`] }]);
  return [
    { path, entries: { ...entries, ...Object.fromEntries(outer) } },
    {
      path: userFile(`extensions/${name}/.gemini-extension-install.json`),
      entries: { type: "link", source: join(root, EXTENSION) },
    },
    ownSettings(root),
    // Gemini starts no server in a folder that it does not trust. A choice that the user has made for this one stays.
    ...(readObject(trust)[root] ?? "TRUST_FOLDER") === "TRUST_FOLDER"
      ? [{ path: trust, entries: { [root]: "TRUST_FOLDER" } }]
      : [],
  ];
}

/** Whether Gemini trusts a folder. The longest entry that covers it decides. */
export function isTrusted(folder: string): boolean | undefined {
  const covering = Object.entries(readObject(userFile("trustedFolders.json"))).filter(([path, level]) =>
    `${folder}/`.startsWith(join(path, level === "TRUST_PARENT" ? ".." : ".", "/"))
  );
  const [, level] = covering.sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === undefined ? undefined : level !== "DO_NOT_TRUST";
}
