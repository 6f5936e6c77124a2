import type { Background } from "./theme.ts";

/**
 * The system's appearance: macOS's own, and dark elsewhere. The status line may start no program, so this reads the
 * file behind `defaults read -g AppleInterfaceStyle`, where that key exists only while the appearance is dark.
 */
export function systemBackground(os: typeof Deno.build.os, userHome: string): Background {
  if (os !== "darwin") return "dark";
  let preferences: Uint8Array;
  try {
    preferences = Deno.readFileSync(`${userHome}/Library/Preferences/.GlobalPreferences.plist`);
  } catch {
    // Missing or denied: nothing is known of the appearance.
    return "dark";
  }
  // A binary plist gives a key's length first, which tells it from `AppleInterfaceStyleSwitchesAutomatically`.
  const text = new TextDecoder().decode(preferences);
  return text.includes("\x13AppleInterfaceStyle") || text.includes(">AppleInterfaceStyle<") ? "dark" : "light";
}
