/** Reads and writes the text of a `.env` file. @module */

/** One assignment, or a line that is neither that nor a comment. */
export interface DotenvEntry {
  /** The number of its first line, from 1. */
  line: number;
  /** Its text, with the line end. */
  source: string;
  name?: string;
  /** Missing when the entry cannot be read. */
  value?: string;
}

const NAME = String.raw`[\uFEFF \t]*(export[ \t]+)?([A-Za-z_][\w.-]*)[ \t]*=`;
const QUOTED = String.raw`[ \t]*(?:'([^']*)'|"((?:\\[^]|[^"\\])*)"|\x60[^\x60]*\x60)([ \t;]*(?:#.*)?)`;
const ENTRY = new RegExp(String.raw`(?:${NAME}(?:${QUOTED}|([^\r\n]*))|[^\r\n]*)(?:\r\n?|\n|$)`, "g");
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", '"': '"', "\\": "\\" };

/**
 * Deno's own dotenv parser reads what people write by hand. Loading it would add half to a hook's time, and it does not
 * undo the escapes that `formatEntry` writes, so plain lines are read without it.
 */
function parsedByLibrary(source: string, name: string): string | undefined {
  return process.getBuiltinModule("node:util").parseEnv(source.trim())[name];
}

function valueOf([source, exported, name, single, double, after, bare]: RegExpExecArray): string | undefined {
  if (name === undefined) return undefined;
  if (bare === undefined) {
    const plain = single ?? double?.replace(/\\(.)/g, (whole, letter) => ESCAPES[letter] ?? whole);
    const isPlain = plain !== undefined && (/^[ \t]*$|^[ \t]+#/.test(after!) || double?.includes("\\"));
    return isPlain ? plain : parsedByLibrary(source, name);
  }
  // A `#` with no space before it is part of the value, as in a shell. Passwords often have one.
  const value = bare.replace(/[ \t]#.*/, "").trim();
  // A connection string has assignments inside it too, but not after a space and in capitals.
  const hasNextAssignment = (exported ? /[ \t;][A-Za-z_]\w*=/ : /^\w\S*[ \t]+[A-Z]+_\w+=/).test(value);
  if (/^["'`“”‘’]/.test(value) || hasNextAssignment) return undefined;
  return exported ? value.replace(/;$/, "").trimEnd() : value;
}

/** The entries of a `.env` file, in order. Blank lines and comments are left out. */
export function dotenvEntries(text: string): DotenvEntry[] {
  const entries = [];
  let line = 1;
  for (const match of text.matchAll(ENTRY)) {
    const { 0: source, 2: name } = match;
    if (!/^\s*(?:#|$)/.test(source)) entries.push({ line, source, name, value: valueOf(match) });
    line += source.match(/\r\n?|\n/g)?.length ?? 0;
  }
  return entries;
}

/** The names and values in the text of a `.env` file. */
export function parseDotenv(text: string): Map<string, string> {
  return new Map(dotenvEntries(text).flatMap(({ name, value }) => value === undefined ? [] : [[name!, value]]));
}

function formatEntry(name: string, value: string): string {
  const escaped = value.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\r", "\\r");
  const quoted = /^[\w@%+=:,./-]*$/.test(value) ? value : /['\r\n]/.test(value) ? `"${escaped}"` : `'${value}'`;
  return `${name}=${quoted}\n`;
}

/** The text with a name set, or removed when `value` is `undefined`. Other lines stay as they are. */
export function withEntry(text: string, name: string, value: string | undefined): string {
  const rest = text.replace(ENTRY, (source, _, found) => found === name ? "" : source);
  return value === undefined ? rest : `${rest}${/[^\n]$/.test(rest) ? "\n" : ""}${formatEntry(name, value)}`;
}
