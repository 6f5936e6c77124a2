/** What Kevin adds to the user's own OpenCode folder. @module */
import { join } from "path";
import { stat } from "../../home/disk.ts";
import { type Json, type JsonObject, readObject } from "../../home/json.ts";
import { kevinRoot } from "../../home/places.ts";
import { settingsFolder } from "../manifest.ts";
import type { FolderTrust, UserSettings } from "../wiring.ts";
import { OPENCODE } from "./manifest.ts";
import { CONFIG } from "./plugin/names.ts";

/** OpenCode writes this into any config that lacks it. */
export const SCHEMA: JsonObject = { $schema: "https://opencode.ai/config.json" };

const PLUGIN_URL = /^file:\/\/(.+)\/dist\/opencode\/main\.js$/;
/** The user's config files. A list in one replaces the same list in those after it. */
const USER_CONFIGS = ["opencode.jsonc", "opencode.json", "config.json"];
const NO_RETRIES = "fetch-retries=0";

const pluginsIn = (path: string): Json | undefined => readObject(path).plugin;

/** The entry of a config's `plugin` list that loads the plugin from a copy of Kevin. */
export function pluginEntry(kevin: string, options: JsonObject): Json {
  return [`file://${`${kevin}/dist/opencode/main.js`.split("/").map(encodeURIComponent).join("/")}`, options];
}

/** The copy of Kevin whose plugin a config file loads, if it loads one. */
export function kevinNamedIn(path: string): string | undefined {
  const kevin = [pluginsIn(path)].flat(2).map((entry) => PLUGIN_URL.exec(String(entry))?.[1]).find(Boolean);
  return kevin && decodeURIComponent(kevin);
}

/** The user's config whose list of plugins counts, or else the one that OpenCode itself would edit. */
export function userConfig(): string {
  const paths = USER_CONFIGS.map((name) => join(settingsFolder(OPENCODE), name));
  return paths.find((path) => pluginsIn(path) !== undefined) ?? paths.find(stat) ?? paths[1]!;
}

/**
 * Loads the plugin for the repositories inside a home, where OpenCode does not find the home's config. OpenCode loads a
 * plugin once however often it is listed, so `addedFor` only keeps each home's entry apart.
 */
export function userSettings(root: string): UserSettings[] {
  const entry = pluginEntry(kevinNamedIn(join(root, CONFIG)) ?? kevinRoot(), { addedFor: root });
  return [{
    path: userConfig(),
    entries: { ...SCHEMA, plugin: [entry] },
    purpose: "also loads Kevin in a repository inside this home",
  }];
}

/**
 * With any plugin, OpenCode waits at launch for npm to install a library in the user's own config folder. Offline, npm's
 * retries make that 86 seconds. The user's own plugins may need the library, so the install is left to fail at once.
 */
export const QUICK_INSTALL: FolderTrust = {
  purpose: { what: NO_RETRIES, why: "so that OpenCode starts at once when offline" },
  file: () => join(settingsFolder(OPENCODE), ".npmrc"),
  addition: (text) =>
    /^[\uFEFF \t]*fetch-retries\s*=/m.test(text) ? undefined : `${/[^\n]$/.test(text) ? "\n" : ""}${NO_RETRIES}\n`,
  without: (text, _, addition) => Promise.resolve(text.replace(addition, "")),
};
