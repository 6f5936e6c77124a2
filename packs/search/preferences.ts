/** What the skill's `on`, `off` and `tier` save. They outlast a reinstall. @module */
import { readFile, realPath, replaceFile } from "../../home/disk.ts";
import { messageOf } from "../../home/error.ts";
import { parseObject } from "../../home/json.ts";
import { SearchFailure } from "./failure.ts";
import type { SearchPlaces } from "./places.ts";
import { type Tier, TIER_NAMES } from "./request.ts";

/** The user's saved choices. */
export interface Preferences {
  /** Whether the agent prefers this search to the host's. */
  isOn: boolean;
  tier?: Tier;
}

/** The saved choices. With none, search is on. */
export function readPreferences({ preferences: path }: SearchPlaces): Preferences {
  try {
    const saved = parseObject(readFile(path) ?? "", path);
    return { isOn: saved.default !== "off", tier: TIER_NAMES.find((name) => name === saved.tier) };
  } catch (error) {
    throw new SearchFailure("config_unreadable", messageOf(error));
  }
}

/** Saves the choices. */
export function writePreferences({ preferences: path }: SearchPlaces, { isOn, tier }: Preferences): void {
  replaceFile(realPath(path), `${JSON.stringify({ default: isOn ? "on" : "off", tier })}\n`);
}
