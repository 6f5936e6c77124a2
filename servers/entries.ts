/** Reads the home's list of other MCP servers, which is `.mcp.json` in Claude Code's format. @module */
import { join } from "path";
import { readFile } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { isObject, type Json, type JsonObject, parseObject, textIn, valueAt } from "../home/json.ts";
import { canonicalJson } from "../home/merge/entries.ts";
import { shellWord } from "../home/text.ts";
import { ruleName } from "./rules.ts";

/** The list's path in a home. */
export const SERVER_LIST = ".mcp.json";

/** How a server is started or reached. Its texts may hold `${VAR}` and `${VAR:-default}`. */
export type Target =
  | { transport: "stdio"; command: string[]; env: Record<string, string> }
  | { transport: "http" | "sse"; url: string; headers: Record<string, string> };

/** One entry of the list. */
export type ServerEntry =
  & {
    /** Its key in the file. */
    key: string;
    /** Its name in hosts and rules. As in Claude Code, `_` stands for each character that a tool's name cannot have. */
    name: string;
    /** A hash of all that the entry says. */
    digest: string;
    /** How long a tool call may take, if the entry says. */
    timeoutMs?: number;
  }
  & ({ target: Target; problem?: undefined } | { target?: undefined; problem: string });

/** An entry that Kevin can start. */
export type UsableEntry = ServerEntry & { target: Target };

/** Matches `${VAR}` and `${VAR:-default}`. */
export const REFERENCE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

const MAX_NAME_LENGTH = 48;
/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;
const TRANSPORTS = new Map<unknown, Target["transport"]>([
  ["stdio", "stdio"],
  ["http", "http"],
  ["streamable-http", "http"],
  ["sse", "sse"],
]);

/** What is wrong with a server's name beside the names that are `taken`, if anything. */
export function nameProblem(name: string, taken: string[]): string | undefined {
  // Codex writes `_` for `-`, and a disk or a host may ignore case.
  const fold = (text: string): string => text.replaceAll("-", "_").toLowerCase();
  if (!/^[A-Za-z\d]+([-_][A-Za-z\d]+)*$/.test(name) || name.length > MAX_NAME_LENGTH) {
    return `A name has up to ${MAX_NAME_LENGTH} letters and digits, with single dashes or underscores between them.`;
  }
  if (/^((agent_)?kevin|plugin)(_|$)/.test(fold(name)) || name in Object.prototype) return "That name is reserved.";
  const twin = taken.find((other) => fold(other) === fold(name));
  return twin && `A host cannot tell that name from ${twin}.`;
}

/** The SHA-256 of some texts and bytes. Unlike `sha256`, it does not make its caller asynchronous. */
export function digestOf(parts: Iterable<string | Uint8Array>): string {
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex");
}

function texts(value: Json | undefined, field: string): Record<string, string> {
  const pairs = Object.entries(value ?? {});
  if (!isObject(value ?? {}) || pairs.some(([, item]) => typeof item === "object")) {
    throw new KevinError(`Its "${field}" must be an object of texts.`);
  }
  return Object.fromEntries(pairs.map(([name, item]) => [name, String(item)]));
}

function targetOf(entry: Json): Target {
  if (!isObject(entry)) throw new KevinError("It must be an object.");
  const transport = TRANSPORTS.get(entry.type ?? (entry.command === undefined && entry.url ? "http" : "stdio"));
  if (!transport) throw new KevinError('Kevin knows only the types "stdio", "http" and "sse".');
  if (entry.headersHelper) throw new KevinError('Only Claude Code runs a "headersHelper".');
  if (transport !== "stdio") {
    const url = textIn(entry.url);
    if (!url || !/^(https?:\/\/|\$\{)/i.test(url)) throw new KevinError('It needs a "url" that starts with https://.');
    return { transport, url, headers: texts(entry.headers, "headers") };
  }
  const [program, args] = [textIn(entry.command), entry.args ?? []];
  if (!program) throw new KevinError('It needs a "command" or a "url".');
  if (!Array.isArray(args) || args.some((arg) => typeof arg === "object")) {
    throw new KevinError('Its "args" must be a list of texts.');
  }
  return { transport, command: [program, ...args.map(String)], env: texts(entry.env, "env") };
}

/** As in Claude Code, a timeout of less than a second is ignored. Some tools that share this format write seconds. */
function timeoutOf(entry: Json): number | undefined {
  const timeout = valueAt(entry, "timeout");
  return typeof timeout === "number" && timeout >= 1000 ? Math.min(Math.round(timeout), MAX_TIMER_MS) : undefined;
}

/** The `mcpServers` of a list's text. Throws, with the line, when the text does not parse. */
export function parseList(text: string): JsonObject {
  const list = parseObject(text, SERVER_LIST);
  const isMisplaced = list.mcpServers === undefined && Object.values(list).some(isObject);
  if (isMisplaced || !isObject(list.mcpServers ?? {})) {
    throw new KevinError(`Cannot read ${SERVER_LIST}: the servers must be in an object named "mcpServers".`);
  }
  return list.mcpServers as JsonObject ?? {};
}

/** The entries of a list's `mcpServers`, in order. */
export function entriesIn(servers: JsonObject): ServerEntry[] {
  const taken: string[] = [];
  return Object.entries(servers).map(([key, value]) => {
    const common = { key, name: ruleName(key), digest: digestOf([key, canonicalJson(value)]) };
    const problem = nameProblem(common.name, taken);
    if (problem) return { ...common, problem };
    taken.push(common.name);
    try {
      return { ...common, target: targetOf(value), timeoutMs: timeoutOf(value) };
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
      return { ...common, problem: error.message };
    }
  });
}

/** The text of a home's list, which is empty when it has none. */
export function readListText(root: string): string {
  return readFile(join(root, SERVER_LIST), SERVER_LIST) ?? "";
}

/** A home's servers. A list that cannot be read has none, and `problem` says why. */
export function readServerList(root: string): { entries: ServerEntry[]; problem?: string } {
  try {
    return { entries: entriesIn(parseList(readListText(root))) };
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return { entries: [], problem: error.message };
  }
}

/** A hash of a home's list, which is empty when it has no servers. */
export function listDigest(root: string): string {
  const { entries, problem } = readServerList(root);
  return problem ?? (entries.length === 0 ? "" : digestOf(entries.map(({ digest }) => digest)));
}

/** The variables, or the headers, that a target sets. */
export function settingsOf(target: Target): Record<string, string> {
  return target.transport === "stdio" ? target.env : target.headers;
}

/** A target's command or address, as a list of texts. */
export function wordsOf(target: Target): string[] {
  return target.transport === "stdio" ? target.command : [target.url];
}

/** The names of the variables that some texts refer to. */
export function referencesIn(texts: string[]): string[] {
  return [...new Set(texts.flatMap((text) => [...text.matchAll(REFERENCE)].map(([, name]) => name!)))];
}

/** The names of the variables that a target refers to. */
export function referencesOf(target: Target): string[] {
  return referencesIn([...wordsOf(target), ...Object.values(settingsOf(target))]);
}

/** Text from the list with its control characters spelled out, since they could hide a part of it in a terminal. */
export function visible(text: string): string {
  return text.replace(/\p{C}/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}

/** All that a target says, on one line. It may hold a key that the user wrote there, so redact it. */
export function describeTarget(target: Target): string {
  const settings = Object.entries(settingsOf(target));
  const words = target.transport === "stdio"
    ? [...settings.map(([name, value]) => `${name}=${shellWord(value)}`), ...target.command.map(shellWord)]
    : [target.url, ...settings.map(([name, value]) => shellWord(`${name}: ${value}`))];
  return visible(words.join(" "));
}
