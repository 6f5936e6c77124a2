/** The secret store. This is the only module that opens it; Deno's flags decide which roles may. @module */
import { join } from "path";
import { ifAccessible, readFile, realPath, replaceFile, stat } from "./disk.ts";
import { dotenvEntries, type DotenvEntry, parseDotenv, withEntry } from "./dotenv.ts";
import { KevinError } from "./error.ts";
import type { Home } from "./home.ts";
import { isObject, parseObject } from "./json.ts";
import { LAYOUT } from "./layout.ts";
import { withLock } from "./lock.ts";
import { listInWords } from "./text.ts";

/** Whether this process sees the real store. In a host's sandbox it is hidden, or looks empty. */
export function isStoreVisible(home: Home): boolean {
  return ifAccessible(() => stat(join(home.root, LAYOUT.sentinel))) !== undefined;
}

function readStoreFile(home: Home, path: string): string {
  if (!isStoreVisible(home)) {
    throw new KevinError(
      `Cannot see the secret store ${LAYOUT.secrets}. In the agent's shell it is hidden: use Kevin's tools there. ` +
        "In a terminal, run `kevin init` to restore it.",
    );
  }
  return readFile(join(home.root, path), path) ?? "";
}

/** The keys in `.state/secrets/.env`. Throws where the store is hidden. */
export function readSecrets(home: Home): Map<string, string> {
  return parseDotenv(readStoreFile(home, LAYOUT.keys));
}

/**
 * Every entry in `.state/secrets/.env`, also those that are overridden or cannot be read, and the keys that are
 * commented out. Throws where the store is hidden.
 */
export function readSecretEntries(home: Home): DotenvEntry[] {
  const text = readStoreFile(home, LAYOUT.keys);
  // One with no digit in it is more likely an example, such as `# API_KEY=changeme`.
  const commented = text.match(/(?<=^#+ ?)(?:export )?\w+=.*/gm)?.flatMap(dotenvEntries)
    .filter(({ value = "" }) => value.length >= 7 && /\d/.test(value));
  return dotenvEntries(text).concat(commented ?? []);
}

/** A message that names the store's unreadable lines by number, if it has any. It never quotes them. */
export function unreadableSecretLines(home: Home): string | undefined {
  const entries = isStoreVisible(home) ? readSecretEntries(home) : [];
  const lines = entries.filter(({ value }) => value === undefined).map(({ line }) => String(line));
  if (lines.length === 0) return undefined;
  const shown = listInWords([...lines.slice(0, 6), ...lines.length > 6 ? [`${lines.length - 6} more`] : []], "and");
  return `Cannot read line${
    lines.length > 1 ? "s" : ""
  } ${shown} of ${LAYOUT.keys}, so no tool gets a key from there. ` +
    "What may be a value is redacted meanwhile.";
}

/** The variables in the account file that `agent` hands to Claude Code. Throws where the store is hidden. */
export function readAccount(home: Home): Map<string, string> {
  const { env } = parseObject(readStoreFile(home, LAYOUT.account), LAYOUT.account);
  return new Map(Object.entries(isObject(env) ? env : {}).map(([name, value]) => [name, String(value)]));
}

/** Edits one file of the store under a lock, and leaves it readable by its owner only. */
export function updateStoreFile(home: Home, path: string, edit: (text: string) => string): Promise<void> {
  return withLock(home, "secrets", () => {
    const text = edit(readStoreFile(home, path));
    replaceFile(realPath(join(home.root, path)), text, 0o600);
  });
}

/** Stores a key, or removes it when `value` is `undefined`. Other lines stay as they are. */
export function writeSecret(home: Home, name: string, value: string | undefined): Promise<void> {
  return updateStoreFile(home, LAYOUT.keys, (text) => withEntry(text, name, value));
}
