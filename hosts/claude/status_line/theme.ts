import { type Json, valueAt } from "../../../home/json_value.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { userHome } from "../../../home/places.ts";
import { hostFolder } from "../../manifest.ts";
import { CLAUDE } from "../manifest.ts";

/** The background that a theme is made for. */
export type Background = "light" | "dark";

function setting(path: string, key: string): Json | undefined {
  try {
    const text = Deno.readTextFileSync(path);
    return text.includes(`"${key}"`) ? valueAt(JSON.parse(text.trim()), key) : undefined;
  } catch {
    // Claude Code also ignores a file that is missing or is not plain JSON.
    return undefined;
  }
}

/** The background of Claude Code's theme in a home, or `undefined` when the theme is `auto` or none is chosen. */
export function themeBackground(root: string): Background | undefined {
  const folder = hostFolder(CLAUDE);
  const theme = setting(`${root}/${LAYOUT.localSettings}`, "theme") ??
    setting(`${root}/${LAYOUT.settings}`, "theme") ??
    setting(`${folder}/settings.json`, "theme") ??
    // A theme chosen in an older Claude Code is still in its state file.
    setting(`${Deno.env.get(CLAUDE.user.variable) || userHome()}/.claude.json`, "theme");
  if (typeof theme !== "string" || theme === "auto") return undefined;
  const custom = theme.split("custom:")[1];
  const base = custom ? setting(`${folder}/themes/${custom}.json`, "base") : theme;
  return String(base).startsWith("light") ? "light" : "dark";
}

/**
 * The system's appearance on macOS, and dark elsewhere. The status line may not start programs, so this reads the file
 * behind `defaults read -g AppleInterfaceStyle`. That key exists only while the appearance is dark.
 */
export function systemBackground(os: typeof Deno.build.os, userFolder: string): Background {
  if (os !== "darwin") return "dark";
  let preferences: Uint8Array;
  try {
    preferences = Deno.readFileSync(`${userFolder}/Library/Preferences/.GlobalPreferences.plist`);
  } catch {
    // The file is missing or denied, so the appearance is unknown.
    return "dark";
  }
  // In a binary plist the key's length comes first, which rules out `AppleInterfaceStyleSwitchesAutomatically`.
  const text = new TextDecoder().decode(preferences);
  return text.includes("\x13AppleInterfaceStyle") || text.includes(">AppleInterfaceStyle<") ? "dark" : "light";
}
