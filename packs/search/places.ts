/** Where search keeps its settings and traces: in a home, or in the user's own folders. @module */
import { join } from "path";
import { locate } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { configFolder, stateFolder } from "../../home/places.ts";

/** A home's search settings. They affect where keys are sent, so they live where the agent cannot write. */
export const HOME_SETTINGS = ".state/search.toml";

/** Every path is absolute. */
export interface SearchPlaces {
  settings: string;
  /** The file that the skill's `on`, `off` and `tier` write. */
  preferences: string;
  traces: string;
  /** Tells the user where to put a key, as a phrase that follows "Store it". */
  keyAdvice(name: string): string;
}

export function machineKeysFile(): string {
  return `${configFolder()}/.env`;
}

/** The places for searches outside a home. */
export function machinePlaces(): SearchPlaces {
  return {
    settings: `${configFolder()}/search.toml`,
    preferences: `${configFolder()}/search-preferences.json`,
    traces: `${stateFolder()}/search`,
    keyAdvice: (name) => `as ${name}=… in ${machineKeysFile()}, with mode 600`,
  };
}

export function homePlaces(home: Home): SearchPlaces {
  return {
    settings: locate(home, HOME_SETTINGS, "read"),
    preferences: locate(home, join(LAYOUT.local, "search-preferences.json"), "write"),
    traces: locate(home, join(LAYOUT.local, "search"), "write"),
    keyAdvice: (name) => `with \`kevin secret set ${name}\``,
  };
}
