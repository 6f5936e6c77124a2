import { readFile } from "../../../home/disk.ts";
import { type Json, type JsonObject, parseObject } from "../../../home/json.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { userHome } from "../../../home/places.ts";
import { HOST_FOLDERS, hostFolder } from "../../folders.ts";

/** The background that a theme is made for. */
export type Background = "light" | "dark";

function setting(path: string, key: string, parse: (text: string, name: string) => JsonObject): Json | undefined {
  try {
    const text = readFile(path) ?? "";
    return text.includes(`"${key}"`) ? parse(text, path)[key] : undefined;
  } catch {
    // The host passes over a file that it cannot read, and tells the user itself.
    return undefined;
  }
}

function chosenTheme(root: string): Json | undefined {
  const files = [
    `${root}/${LAYOUT.localSettings}`,
    `${root}/${LAYOUT.settings}`,
    `${hostFolder("claude")}/settings.json`,
  ];
  for (const file of files) {
    const theme = setting(file, "theme", parseObject);
    if (theme) return theme;
  }
  // A theme chosen in an older Claude Code is in its state file, which is large and always plain JSON.
  const state = `${Deno.env.get(HOST_FOLDERS.claude.variable) || userHome()}/.claude.json`;
  return setting(state, "theme", (text) => JSON.parse(text));
}

/** The background of Claude Code's theme in a home, or `undefined` when the theme is `auto` or none is chosen. */
export function themeBackground(root: string): Background | undefined {
  const theme = chosenTheme(root);
  if (typeof theme !== "string" || theme === "auto") return undefined;
  const custom = /^custom:(.+)/.exec(theme)?.[1];
  const base = custom ? setting(`${hostFolder("claude")}/themes/${custom}.json`, "base", parseObject) : theme;
  return String(base).startsWith("light") ? "light" : "dark";
}
