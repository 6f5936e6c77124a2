/**
 * Which servers the user has let run on this machine, and with which keys. The record is outside the home, where
 * neither the agent nor a pull can write it.
 * @module
 */
import { join } from "path";
import { readJson } from "../home/derived_files.ts";
import { ifAccessible, replaceFile, stat, textOrEmpty } from "../home/disk.ts";
import { bareHome } from "../home/home.ts";
import { isObject, parseJson, textIn, valueAt } from "../home/json_value.ts";
import { LAYOUT } from "../home/layout.ts";
import { readMoves } from "../home/moves.ts";
import { stateFolder } from "../home/places.ts";
import type { ServerEntry } from "./entries.ts";

/** The user's consent to one server. It holds no key. */
export interface Binding {
  /** The digest of the entry that the user saw. The binding is void for any other. */
  digest: string;
  /** The names of the keys that the server gets from the store. */
  secrets: string[];
  /** For a server with keys, the `destinationDigest`. A variable must not be able to send them elsewhere. */
  destination?: string;
  /** Whether the server starts in the home, because its command has paths that start there. */
  runsInHome: boolean;
  /** The hash of the server's code that the agent could change, by its file or folder. */
  code: Record<string, string>;
  /** The server's tools when Kevin last listed them, against which rules with a wildcard are expanded. */
  tools?: string[];
  /** Set if Claude Code ran the server before Kevin did. Each variable that its entry names then still reaches it. */
  isAdopted?: true;
}

/** A home's record. */
export interface Bindings {
  /** By the server's name. */
  servers: Record<string, Binding>;
  /** The digests of the entries that came from another clone. */
  arrived: string[];
}

/** The path of a home's record. */
export function bindingsFile(root: string): string {
  return join(stateFolder(), "homes", root, "servers.json");
}

/**
 * The folder in which a server starts, unless it needs the home. The agent can plant no package or module there. The
 * server may keep data in it, so Kevin never removes it.
 */
export function workFolder(root: string, name: string): string {
  return join(stateFolder(), "servers", root, name);
}

/** The path that the home has moved from, if it has. A copy has not moved. */
export function formerPath(root: string): string | undefined {
  const wired = textIn(valueAt(readJson(bareHome(root), LAYOUT.wiring), "home"));
  const former = wired === root ? readMoves(root).at(-1)?.wired : wired;
  return former && ifAccessible(() => !stat(join(former, LAYOUT.marker))) ? former : undefined;
}

/** Whether the home has a record on this machine. */
export function hasBindings(root: string): boolean {
  return ifAccessible(() => stat(bindingsFile(root))) !== undefined;
}

/** Reads a home's record. A missing or damaged one binds nothing. */
export function readBindings(root: string): Bindings {
  const record = parseJson(textOrEmpty(bindingsFile(root)));
  const isWhole = isObject(valueAt(record, "servers")) && Array.isArray(valueAt(record, "arrived"));
  return isWhole ? record as unknown as Bindings : { servers: {}, arrived: [] };
}

/** Replaces a home's record. */
export function writeBindings(root: string, bindings: Bindings): void {
  replaceFile(bindingsFile(root), `${JSON.stringify(bindings, null, 2)}\n`, 0o600);
}

/** An entry's binding, unless the entry has changed since it was bound. */
export function bindingOf({ servers }: Bindings, { name, digest }: ServerEntry): Binding | undefined {
  return servers[name]?.digest === digest ? servers[name] : undefined;
}
