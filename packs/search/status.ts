/** The user's saved preferences, and the status that they and the settings add up to. @module */
import { realPath, replaceFile } from "../../home/disk.ts";
import { KevinError, messageOf } from "../../home/error.ts";
import { readObject } from "../../home/json.ts";
import { SearchFailure } from "./failure.ts";
import { type Keys, providerKey } from "./keys.ts";
import type { SearchPlaces } from "./places.ts";
import { type Tier, TIER_NAMES } from "./request.ts";
import { readSearchSettings, setupAdvice } from "./settings.ts";

const PREFERENCE_SENTENCES = {
  default: "It is the default for every web search, so use it in place of the host's own.",
  byName: "The host's own web search is the default, so use this one only when the user asks for it by name.",
};

/** The search's settings, with nothing secret in them. */
export interface SearchStatus {
  default: "on" | "off";
  /** True if search is on and has a provider, so the agent prefers it to the host's. */
  is_default: boolean;
  tier: Tier;
  providers: string[];
  trace: boolean;
  turn_end: boolean;
  /** The origins to which traces go. */
  exports: string[];
  settings: string;
  /** How to add a provider, when there is none. */
  advice?: string;
}

/** What the user may change through the skill. */
export interface PreferenceChange {
  default?: "on" | "off";
  tier?: Tier | "default";
}

/** The choices that the skill's `on`, `off` and `tier` save. Reinstalling keeps them. */
interface Preferences {
  /** Whether the agent prefers this search to the host's. */
  isOn: boolean;
  tier?: Tier;
}

/** Reads the saved choices. Search is on if there are none. */
export function readPreferences({ preferences: path }: SearchPlaces): Preferences {
  try {
    const saved = readObject(path);
    return { isOn: saved.default !== "off", tier: TIER_NAMES.find((name) => name === saved.tier) };
  } catch (error) {
    throw new SearchFailure("config_unreadable", messageOf(error));
  }
}

function writePreferences({ preferences: path }: SearchPlaces, { isOn, tier }: Preferences): void {
  replaceFile(realPath(path), `${JSON.stringify({ default: isOn ? "on" : "off", tier })}\n`);
}

function searchStatus(places: SearchPlaces): SearchStatus {
  const { providers, tier, isTraced, reportsTurns, otlp, forwardTo } = readSearchSettings(places.settings);
  const saved = readPreferences(places);
  return {
    default: saved.isOn ? "on" : "off",
    is_default: saved.isOn && providers.length > 0,
    tier: saved.tier ?? tier ?? "fast",
    providers: providers.map(({ name }) => name),
    trace: isTraced,
    turn_end: reportsTurns,
    exports: [otlp, forwardTo?.url].flatMap((url) => url ? [new URL(url).origin] : []),
    settings: places.settings,
    ...providers.length === 0 && { advice: setupAdvice(places) },
  };
}

/** Returns the problems that a check finds, or the message of the `KevinError` that it throws. */
function problemsFrom(check: () => string[]): string[] {
  try {
    return check();
  } catch (error) {
    if (error instanceof KevinError) return [error.message];
    throw error;
  }
}

/** What the user must still do before each of their providers can be asked. */
export function stepsLeft(places: SearchPlaces, readKeys: () => Keys): string[] {
  return problemsFrom(() => {
    const { providers } = readSearchSettings(places.settings);
    if (providers.length === 0) return [setupAdvice(places)];
    const keys = readKeys();
    return providers.flatMap((provider) => problemsFrom(() => (providerKey(provider, keys, places), [])));
  });
}

/** Saves a change, and returns the new status. */
export function changePreferences(places: SearchPlaces, change: PreferenceChange): SearchStatus {
  if (change.default || change.tier) {
    const saved = readPreferences(places);
    writePreferences(places, {
      isOn: change.default ? change.default === "on" : saved.isOn,
      tier: change.tier === "default" ? undefined : change.tier ?? saved.tier,
    });
  }
  return searchStatus(places);
}

/** The sentence that tells the model which search to prefer. If the settings are unreadable, it is the host's. */
export function preferenceSentence(places: SearchPlaces): string {
  try {
    return searchStatus(places).is_default ? PREFERENCE_SENTENCES.default : PREFERENCE_SENTENCES.byName;
  } catch (error) {
    if (error instanceof SearchFailure) return PREFERENCE_SENTENCES.byName;
    throw error;
  }
}
