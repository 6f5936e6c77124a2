/** `kevin server add`, `bind` and `remove`. @module */
import { isAbsolute, join, relative, resolve } from "path";
import { ifAccessible, isWithin, realPath, replaceFile, stat } from "../../home/disk.ts";
import { KevinError, UsageError } from "../../home/error.ts";
import { isObject, type JsonObject, parseObject } from "../../home/json.ts";
import { canonicalJson } from "../../home/merge/entries.ts";
import { editJsonText } from "../../home/merge/json_text.ts";
import { readSecrets } from "../../home/secrets.ts";
import type { Call } from "../../policy/action.ts";
import { type Binding, bindingOf, readBindings, writeBindings } from "../../servers/bindings.ts";
import { isCode } from "../../servers/code.ts";
import {
  entriesIn,
  listDigest,
  nameProblem,
  parseList,
  readListText,
  referencesOf,
  SERVER_LIST,
  type ServerEntry,
  type UsableEntry,
} from "../../servers/entries.ts";
import { requireOffCommandLine } from "../../servers/launch.ts";
import { type Probe, probeServer } from "../../servers/probe.ts";
import { readWiringState } from "../wiring_state.ts";
import { newBinding, recordTools, wireServers } from "./binding.ts";
import { shownTarget, storedKeysNamed, writtenKeys } from "./status.ts";

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** What `kevin server add` was given. */
export interface NewServer {
  name: string;
  /** A command, or one address. */
  command: string[];
  secret: string[];
  env: string[];
  header: string[];
}

/** A server that has been bound, and what starting it showed. */
export interface BoundServer extends Probe {
  name: string;
  secrets: string[];
  /** What else the user should know. */
  notes: string[];
}

/** The list's servers, and a way to save others in their place with the rest of its text kept. */
function openList(root: string): { servers: JsonObject; save(servers: JsonObject): void } {
  const text = readListText(root);
  return {
    servers: parseList(text),
    save(mcpServers): void {
      const list = { ...parseObject(text, SERVER_LIST), mcpServers };
      const isBlank = /^\{\s*"mcpServers":\s*\{\s*\}\s*\}\s*$/.test(text);
      replaceFile(realPath(join(root, SERVER_LIST)), editJsonText(isBlank ? "" : text, list));
    },
  };
}

function entryNamed(servers: JsonObject, wanted: string): ServerEntry | undefined {
  const entries = entriesIn(servers);
  return entries.find(({ key }) => key === wanted) ?? entries.find(({ name }) => name === wanted);
}

function requireEntry(servers: JsonObject, name: string): ServerEntry {
  const entry = entryNamed(servers, name);
  if (!entry) throw new KevinError(`${SERVER_LIST} has no server of that name. See \`kevin server list\`.`);
  return entry;
}

/** Whether the user has seen every entry, so that the next session need not ask for `kevin init`. */
function isReviewed(root: string): boolean {
  return readWiringState(root)?.serverList === listDigest(root);
}

function setBinding(root: string, name: string, binding: Binding | undefined): void {
  const bindings = readBindings(root);
  if (binding) bindings.servers[name] = binding;
  else delete bindings.servers[name];
  writeBindings(root, bindings);
}

async function rewire(call: Call, wasReviewed: boolean): Promise<string[]> {
  const { root } = call.home;
  const bindings = readBindings(root);
  const isAllBound = entriesIn(openList(root).servers).every((entry) => bindingOf(bindings, entry));
  return await wireServers(root, await call.tools(), wasReviewed || isAllBound ? listDigest(root) : undefined);
}

/** Records a binding, wires the server into each host, and starts it once. */
async function bind(call: Call, { name }: UsableEntry, binding: Binding, wasReviewed: boolean): Promise<BoundServer> {
  const { root, policy } = call.home;
  setBinding(root, name, binding);
  let notes = await rewire(call, wasReviewed);
  call.terminal.say(`Starting ${name} to list its tools…`);
  const probe = await probeServer(policy, name);
  if (probe.tools) {
    recordTools(root, name, probe.tools);
    notes = [...new Set([...notes, ...await rewire(call, wasReviewed)])];
  }
  return { name, secrets: binding.secrets, ...probe, notes };
}

/** A word of a typed command, as a host must be given it. A path from the current folder has to name the same file. */
function fromHome(root: string, word: string): string {
  const path = resolve(Deno.cwd(), word);
  const isPath = /^\.\.?(\/|$)/.test(word) || (/[./]/.test(word) && isCode(path)) ||
    (word.includes("/") && ifAccessible(() => stat(path)) !== undefined);
  if (!isPath || isAbsolute(word) || Deno.cwd() === root) return word;
  return isWithin(path, root) ? `./${relative(root, path)}` : path;
}

function pairsOf(texts: string[], pattern: RegExp, form: string): Record<string, string> {
  return Object.fromEntries(texts.map((text) => {
    const [, name, value] = pattern.exec(text) ?? [];
    if (name === undefined) throw new UsageError(`Write it as ${form}.`);
    return [name, value!];
  }));
}

/** The entry for a new server. Where it takes no other place for a key, it names the key as a variable or a token. */
function entryFor(root: string, request: NewServer): JsonObject {
  const { command, secret, header } = request;
  // As in a shell, assignments may come before the program.
  const start = command.findIndex((word) => !ASSIGNMENT.test(word));
  if (start < 0) throw new UsageError("Name a program after the variables.");
  const [env, [program = "", ...args]] = [[...request.env, ...command.slice(0, start)], command.slice(start)];
  const unplaced = secret.filter((name) => ![program, ...env, ...header].some((text) => text.includes(`\${${name}`)));
  if (!/^https?:\/\//i.test(program)) {
    if (header.length > 0) throw new UsageError("--header is for a server that is given by its address.");
    const variables = {
      ...pairsOf(env, ASSIGNMENT, "--env NAME=value"),
      ...Object.fromEntries(unplaced.map((name) => [name, `\${${name}}`])),
    };
    return {
      command: fromHome(root, program),
      args: args.map((word) => fromHome(root, word)),
      ...Object.keys(variables).length > 0 && { env: variables },
    };
  }
  if (args.length + env.length > 0) throw new UsageError("A server's address takes no further words, and no --env.");
  const headers = pairsOf(header, /^([\w-]+):\s*(.*)$/, "--header 'Name: value'");
  if (unplaced.length > (Object.keys(headers).some((name) => /^authorization$/i.test(name)) ? 0 : 1)) {
    throw new UsageError(`Say where each key goes, as in --header 'X-Api-Key: \${${unplaced.at(-1)}}'.`);
  }
  if (unplaced[0]) headers.Authorization = `Bearer \${${unplaced[0]}}`;
  const type = /\/sse\/?(\?|$)/.test(program) ? "sse" : "http";
  return { type, url: program, ...Object.keys(headers).length > 0 && { headers } };
}

/** Adds a server to the list, and binds it. */
export async function addServer(call: Call, request: NewServer): Promise<BoundServer> {
  const { home: { root, policy }, terminal } = call;
  const [list, wasReviewed] = [openList(root), isReviewed(root)];
  const earlier = entryNamed(list.servers, request.name);
  const others = entriesIn(list.servers).filter(({ key }) => key !== earlier?.key).map(({ name }) => name);
  const problem = nameProblem(request.name, others);
  if (problem) throw new UsageError(`Choose another name. ${problem}`);
  const [key, written] = [earlier?.key ?? request.name, entryFor(root, request)];
  const servers = { ...list.servers, [key]: written };
  const entry = requireEntry(servers, key);
  if (!entry.target) throw new UsageError(entry.problem);
  if (writtenKeys(root, entry.target).length > 0) {
    throw new UsageError(
      `That has a key in it, and the agent and git can read ${SERVER_LIST}. Nothing was changed: store the key with ` +
        "`kevin secret set NAME`, and pass --secret NAME.",
    );
  }
  const secrets = [...new Set([...request.secret, ...storedKeysNamed(root, entry.target)])];
  requireOffCommandLine(entry.target, secrets);
  const binding = newBinding(policy, entry, secrets);
  const [was, isSameCommand] = [
    list.servers[key],
    (part: string): boolean => isObject(was) && canonicalJson(was[part] ?? []) === canonicalJson(written[part] ?? []),
  ];
  const losesSettings = ["env", "headers"].some((part) =>
    isObject(was) && Object.keys(was[part] ?? {}).some((name) => !Object.hasOwn(written[part] as object ?? {}, name))
  );
  if (earlier && (losesSettings || !["command", "args", "url"].every(isSameCommand))) {
    const now = earlier.target ? `: ${shownTarget(root, earlier.target)}` : ".";
    if (!await terminal.confirm(`${SERVER_LIST} already has ${entry.name}${now} Replace it?`)) {
      throw new KevinError("Nothing was changed.");
    }
  }
  list.save(servers);
  return await bind(call, entry, binding, wasReviewed);
}

/** Shows an entry of the list, and binds it if the user agrees. It gets the stored keys that it names, and `extra`. */
export async function bindServer(call: Call, name: string, extra: string[]): Promise<BoundServer> {
  const { home, home: { root, policy }, terminal } = call;
  const entry = requireEntry(openList(root).servers, name);
  if (!entry.target) throw new KevinError(`Kevin cannot start that entry of ${SERVER_LIST}. ${entry.problem}`);
  const unplaced = extra.find((key) => entry.target.transport !== "stdio" && !referencesOf(entry.target).includes(key));
  if (unplaced) throw new UsageError(`Put \${${unplaced}} in the entry's "headers" or "url" first.`);
  const earlier = readBindings(root).servers[entry.name];
  const kept = earlier?.secrets.filter((key) => entry.target.transport === "stdio" && readSecrets(home).has(key)) ?? [];
  const isSame = earlier?.digest === entry.digest;
  const secrets = [...new Set([...storedKeysNamed(root, entry.target), ...isSame ? kept : [], ...extra])];
  requireOffCommandLine(entry.target, secrets);
  const binding = newBinding(policy, entry, secrets, isSame && earlier.isAdopted);
  terminal.say([
    `${entry.name}: ${shownTarget(root, entry.target)}`,
    `  It gets ${secrets.length > 0 ? `these keys: ${secrets.join(", ")}` : "no key"}.`,
    ...entry.target.transport === "stdio" ? ["  It runs as you, outside the sandbox."] : [],
    ...Object.keys(binding.code).map((path) => resolve(root, path)).filter(stat)
      .map((path) => `  The agent can edit its code: check ${path}`),
  ].join("\n"));
  if (!await terminal.confirm("Let it run on this machine?")) throw new KevinError("Nothing was changed.");
  return await bind(call, entry, binding, isReviewed(root));
}

/** Takes a server out of the list and out of each host. Its keys stay in the store. */
export async function removeServer(call: Call, name: string): Promise<{ name: string; notes: string[] }> {
  const { root } = call.home;
  const [list, wasReviewed] = [openList(root), isReviewed(root)];
  // The binding goes last, so that a run which was killed after saving the list can be repeated.
  const isOnlyBound = !entryNamed(list.servers, name) && Object.hasOwn(readBindings(root).servers, name);
  if (!isOnlyBound) {
    const entry = requireEntry(list.servers, name);
    list.save(Object.fromEntries(Object.entries(list.servers).filter(([key]) => key !== entry.key)));
    name = entry.name;
  }
  const notes = await rewire(call, wasReviewed);
  if (!entryNamed(openList(root).servers, name)) setBinding(root, name, undefined);
  return { name, notes };
}
