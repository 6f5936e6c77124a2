/** The secret store. This is the only module that opens it; Deno's flags decide which roles may. @module */
import { join } from "path";
import { ifAccessible, readFile, realPath, replaceFile, stat } from "./disk.ts";
import { KevinError } from "./error.ts";
import type { Home } from "./home.ts";
import { isObject, parseObject } from "./json.ts";
import { LAYOUT } from "./layout.ts";
import { withLock } from "./lock.ts";

const ASSIGNMENT =
  /^[\uFEFF \t]*(?:export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*=(?:[ \t]*(?:'([^']*)'|"((?:\\[^]|[^"\\])*)")(?:[ \t]+#.*|[ \t]*)|(.*))(?:\r\n?|\n|(?![^]))/gm;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", '"': '"', "\\": "\\" };

/** The names and values in the text of a `.env` file. */
export function parseDotenv(text: string): Map<string, string> {
  return new Map([...text.matchAll(ASSIGNMENT)].map(([, name, single, double, bare]) => [
    name!,
    single ?? double?.replace(/\\(.)/g, (whole, letter) => ESCAPES[letter] ?? whole) ??
      bare!.replace(/[ \t]#.*/, "").trim(),
  ]));
}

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
  return updateStoreFile(home, LAYOUT.keys, (text) => {
    const rest = text.replace(ASSIGNMENT, (line, found) => found === name ? "" : line);
    if (value === undefined) return rest;
    const escaped = value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r");
    const quoted = /^[\w@%+=:,./-]*$/.test(value) ? value : /['\r\n]/.test(value) ? `"${escaped}"` : `'${value}'`;
    return `${rest}${/[^\n]$/.test(rest) ? "\n" : ""}${name}=${quoted}\n`;
  });
}
