/**
 * A start shows much the same texts as the last one, and redacting them takes a third of its time. So it caches a hash
 * of each text in which redaction found nothing, and loads the redactor only for another text.
 * @module
 */
import { readJson, writeCache } from "../../home/derived_files.ts";
import { bytesFingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { rulesStamp } from "../../home/rules_stamp.ts";

const CACHE = `${LAYOUT.cache}/sessions/clean-texts.json`;
const MAX_HASHES = 200;

/** A redactor for what a start shows. */
export interface CachedRedactor {
  redact: Redact;
  /** Caches what it has learned. */
  save(): void;
}

/** Makes the redactor. If the home's secrets cannot be read, `onError` is told and only known forms are redacted. */
export function cachedRedactor(home: Home, onError: (error: unknown) => void): CachedRedactor {
  const [known, used] = [new Set<string>(), new Set<string>()];
  let [rules, loaded] = [undefined as string | undefined, undefined as Redact | undefined];
  try {
    rules = rulesStamp(home);
    const cached = readJson<{ rules: string; hashes: string[] }>(home, CACHE);
    if (cached?.rules === rules && Array.isArray(cached.hashes)) cached.hashes.forEach((hash) => known.add(hash));
  } catch (error) {
    onError(error);
  }
  const load = async (): Promise<Redact> => {
    const { loadRedactor, redactShapes } = await import("../../home/redaction/mod.ts");
    return await loadRedactor(home, "show").catch((error) => {
      onError(error);
      rules = undefined;
      return redactShapes;
    });
  };
  return {
    async redact(text): Promise<string> {
      const hash = bytesFingerprint(new TextEncoder().encode(text));
      const redacted = known.has(hash) ? text : await (loaded ??= await load())(text);
      if (redacted === text) used.add(hash);
      return redacted;
    },
    save(): void {
      const hashes = [...used.union(known)].slice(0, MAX_HASHES);
      if (rules && !used.isSubsetOf(known)) writeCache(home, CACHE, { rules, hashes });
    },
  };
}
