/** Whether Kevin's search is the default, and what it is set to. @module */
import { KevinError } from "../../home/error.ts";
import { SearchFailure } from "./failure.ts";
import { type Keys, providerKey } from "./keys.ts";
import type { SearchPlaces } from "./places.ts";
import { readPreferences, writePreferences } from "./preferences.ts";
import type { Tier } from "./request.ts";
import { readSettings, setupAdvice } from "./settings.ts";

const STANDINGS = {
  default: "It is the default for every web search, so use it in place of the host's own.",
  byName: "The host's own web search is the default, so use this one only when the user asks for it by name.",
};

/** The search's settings, with nothing secret in them. */
export interface SearchStatus {
  default: "on" | "off";
  /** Whether the agent prefers it: it is on, and has a provider. */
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

/** The status now. */
export function searchStatus(places: SearchPlaces): SearchStatus {
  const { providers, tier, isTraced, reportsTurns, otlp, forwardTo } = readSettings(places.settings);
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

/** Runs a check, and gives what it found wrong. */
function faultIn(check: () => string[]): string[] {
  try {
    return check();
  } catch (error) {
    if (error instanceof KevinError) return [error.message];
    throw error;
  }
}

/** What the user must still do before each of their providers can be asked. */
export function stepsLeft(places: SearchPlaces, readKeys: () => Keys): string[] {
  return faultIn(() => {
    const { providers } = readSettings(places.settings);
    if (providers.length === 0) return [setupAdvice(places)];
    const keys = readKeys();
    return providers.flatMap((provider) => faultIn(() => (providerKey(provider, keys, places), [])));
  });
}

/** Saves a change, and gives the status after it. */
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

/** The sentence that tells the model which search to prefer. With settings that cannot be read, it is the host's. */
export function standingIn(places: SearchPlaces): string {
  try {
    return searchStatus(places).is_default ? STANDINGS.default : STANDINGS.byName;
  } catch (error) {
    if (error instanceof SearchFailure) return STANDINGS.byName;
    throw error;
  }
}
