/** A search runs either in a home or with the user's own settings. A scope holds all that differs. @module */
import type { Home } from "../../home/home.ts";
import { loadRedactor, type Redact, redactShapes } from "../../home/redaction/mod.ts";
import { occurrences, REDACTED, replaceSpans, type Span } from "../../home/redaction/span.ts";
import { isStoredSecret } from "../../home/redaction/stored.ts";
import { readSecrets } from "../../home/secrets.ts";
import { type Keys, readMachineKeys } from "./keys.ts";
import { homePlaces, machinePlaces, type SearchPlaces } from "./places.ts";
import { traceScrubber } from "./trace/scrub.ts";

/** Whose settings, keys and traces a search uses. */
export interface WebSearchScope {
  places: SearchPlaces;
  readKeys(): Keys;
  /** Loads the function that removes secrets and personal details from text before it is traced. */
  loadScrubber(): Promise<Redact>;
}

export function homeScope(home: Home): WebSearchScope {
  return {
    places: homePlaces(home),
    readKeys: () => readSecrets(home),
    loadScrubber: async () => traceScrubber(await loadRedactor(home, "store")),
  };
}

/** The scope of searches outside any home. */
export function machineScope(): WebSearchScope {
  return {
    places: machinePlaces(),
    readKeys: readMachineKeys,
    loadScrubber(): Promise<Redact> {
      const keys = [...readMachineKeys()].filter(([name, value]) => isStoredSecret(name, value));
      const spans = (text: string): Span[] => keys.flatMap(([, key]) => occurrences(text, key));
      return Promise.resolve(traceScrubber((text) => redactShapes(replaceSpans(text, spans(text), REDACTED))));
    },
  };
}
