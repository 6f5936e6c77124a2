/** What every part of the library reads a home with, and the cache that spares it unchanged files. @module */
import { isFileError } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import type { Sources } from "../../recall/sources.ts";

/** A home as it is at one moment. */
export interface Reader {
  home: HomeWithPolicy;
  redact: Redact;
  zone: string;
  /** Every document that the policy lets Kevin read. */
  sources: Sources;
  /** What has been derived so far, by the function that derived it. A change to the rules starts an empty one. */
  cache: Map<unknown, Map<string, { stamp: unknown; value: unknown }>>;
}

/** The result of `derive` for a key. It is derived again only when the stamp differs. */
export async function cached<T>(
  reader: Reader,
  derive: (reader: Reader, key: string) => T | Promise<T>,
  key: string,
  stamp: unknown,
): Promise<T> {
  const known = reader.cache.get(derive) ?? new Map();
  reader.cache.set(derive, known);
  const last = known.get(key);
  if (last && last.stamp === stamp) return last.value;
  const value = await derive(reader, key);
  known.set(key, { stamp, value });
  return value;
}

/** The result of `derive` for a document, derived again only when its file has changed. */
export function perFile<T>(
  reader: Reader,
  derive: (reader: Reader, path: string) => T | Promise<T>,
  path: string,
): Promise<T> {
  return cached(reader, derive, path, reader.sources.get(fingerprint(path))?.stamp ?? NaN);
}

/** The result of a step, or `undefined` if a file that it needs cannot be read. The library lists that as a problem. */
export async function ifReadable<T>(step: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof KevinError || isFileError(error)) return undefined;
    throw error;
  }
}
