/** Files that Kevin can make again: reading never fails on a damaged one, and writing never fails a command. @module */
import { writeAll } from "./disk.ts";
import { KevinError } from "./error.ts";
import { openForUpdate, readText, writeText } from "./files.ts";
import type { Home } from "./home.ts";
import { isStoreVisible } from "./secrets.ts";

/** A file's text, or `undefined` when it is missing or cannot be read as text. */
export function readIfText(home: Home, path: string): string | undefined {
  try {
    return readText(home, path);
  } catch (error) {
    if (error instanceof KevinError) return undefined;
    throw error;
  }
}

/** A JSON file of Kevin's own, or `undefined` when it is missing or damaged. */
export function readJson<T>(home: Home, path: string): T | undefined {
  const text = readIfText(home, path);
  try {
    return text === undefined ? undefined : JSON.parse(text.trim()) ?? undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function attempt(home: Home, write: () => void): boolean {
  // Where the store is hidden, a stored secret cannot be redacted from what was derived.
  if (!isStoreVisible(home)) return false;
  try {
    write();
    return true;
  } catch (error) {
    // A deny rule, a read-only home or a full disk only means deriving it again.
    if (error instanceof KevinError || /os error \d+/.test(String(error))) return false;
    throw error;
  }
}

/** Replaces a derived file whole if it can, and says whether it did. */
export function writeDerived(home: Home, path: string, text: string): boolean {
  return attempt(home, () => writeText(home, path, text));
}

/** Stores a value for `readJson` if it can. It does not wait for the disk, since a torn file only counts as missing. */
export function writeCache(home: Home, path: string, value: object): boolean {
  return attempt(home, () => {
    using file = openForUpdate(home, path, { truncate: true });
    writeAll(file, JSON.stringify(value));
  });
}
