/** Files that Kevin can rebuild. A damaged one counts as missing, and a failed write is ignored. @module */
import { ifAccessible, stat, writeAll } from "./disk.ts";
import { KevinError } from "./error.ts";
import { openForUpdate, readText, writeText } from "./files.ts";
import type { Home } from "./home.ts";
import { parseJson } from "./json_value.ts";
import { isStoreVisible } from "./secrets.ts";

/** A file's text, or `undefined` when it is missing or cannot be read as text. */
export function readIfText(home: Home, path: string): string | undefined {
  // Many are usually missing, and resolving a missing path takes several failed calls.
  if (ifAccessible(() => stat(`${home.root}/${path}`) ?? null) === null) return undefined;
  try {
    return readText(home, path);
  } catch (error) {
    if (error instanceof KevinError) return undefined;
    throw error;
  }
}

/** A JSON file of Kevin's own, or `undefined` when it is missing or damaged. */
export function readJson<T>(home: Home, path: string): T | undefined {
  return parseJson(readIfText(home, path)?.trim() ?? "") as T ?? undefined;
}

function tryWrite(home: Home, write: () => void): boolean {
  // Where the secret store is hidden, stored secrets could not be redacted from the derived text.
  if (!isStoreVisible(home)) return false;
  // After a deny rule, a read-only home or a full disk, the file only has to be derived again.
  return ifAccessible(() => (write(), true)) ?? false;
}

/** Replaces a derived file atomically, and returns whether it could. */
export function writeDerived(home: Home, path: string, text: string): boolean {
  return tryWrite(home, () => writeText(home, path, text));
}

/** Caches a value for `readJson` if it can. The write is not atomic, since a partial file counts as missing. */
export function writeCache(home: Home, path: string, value: object): boolean {
  return tryWrite(home, () => {
    using file = openForUpdate(home, path, { truncate: true });
    writeAll(file, JSON.stringify(value));
  });
}

/** Puts a derived file's present text back when the result is disposed. A file that is missing now is then emptied. */
export function restoreAfterwards(home: Home, path: string): Disposable {
  const before = readIfText(home, path) ?? "";
  return { [Symbol.dispose]: () => void (readIfText(home, path) && writeDerived(home, path, before)) };
}
