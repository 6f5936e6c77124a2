/** The types with which a host declares the files that it needs in a home. The reconciler writes them. @module */
import type { JsonObject } from "../home/json.ts";
import type { DesiredSettings } from "../home/merge/settings.ts";
import type { Policy } from "../policy/policy.ts";
import type { Decision } from "../policy/rule.ts";
import type { HookEvent } from "./hooks.ts";
import type { ServerRegistry } from "./servers.ts";

/** A file, folder or part of a file that a home should have. Paths are relative to the home. */
export type DesiredItem =
  | { kind: "folder"; path: string; mode?: number }
  /** A file that is written when it is missing, and never changed after that. */
  | { kind: "starter"; path: string; text: string; mode?: number }
  /** A file that is merged three ways with the user's edits. `whenFound` applies if Kevin never wrote the file. */
  | { kind: "template"; path: string; text: string; whenFound: "append" | "keep" }
  /** Lines between two `#` markers in a file. They are always overwritten. */
  | { kind: "block"; path: string; text: string }
  /** Entries of a JSON or TOML file. Each `part` of a file has its own record, so it can be removed separately. */
  | { kind: "settings"; path: string; part?: string } & DesiredSettings;

/** A `kevin` command that a host runs on an event. */
export interface PackHook {
  event: HookEvent;
  /** For "before tool", the name of the Kevin tool that triggers the hook. */
  tool?: string;
  command: string;
}

/** One of the home's other MCP servers, with the home's rules for it already settled. It holds no key. */
export interface WiredServer {
  /** Letters, digits, `-` and `_`. It is never `kevin`. */
  name: string;
  /**
   * Kevin's launcher, which speaks over stdio and must be passed these variables of the host's. Only a streamable HTTP
   * server with no headers is given by its address instead, so that the host can sign the user in to it.
   */
  start: { command: string[]; variables: string[] } | { url: string };
  /** The decision for each tool that `tools` does not name. With `deny`, the host must not start the server. */
  decision: Decision;
  /** The tools that have another decision, by the server's own names for them. There are no wildcards. */
  tools: Record<string, Decision>;
  /** How long a tool call may take, if the entry says. */
  timeoutMs?: number;
  /** Whether a host that reads `.mcp.json` by itself must use this instead of the entry there. */
  replacesEntry?: boolean;
}

/** What a host's wiring is made from. */
export interface WiringInput {
  /** The policy that the user wrote, without the entries that wiring added. Its paths include the built-in rules. */
  policy: Policy;
  /** The same settings, file by file. */
  settings: { shared: JsonObject; local: JsonObject };
  /** The folder of the copy of Kevin that the host will run. */
  kevin: string;
  /** Whether that copy is the user's install. */
  isInstall: boolean;
  /** Folders outside the home that decide how Kevin runs, which the agent must not write. */
  protectedFolders: string[];
  /** The names of all the server's tools, including those of disabled packs. */
  tools: string[];
  /** The home's other MCP servers. */
  servers: WiredServer[];
  /** The keys of `.mcp.json` that a host which reads that file must not start by itself. */
  withheldEntries: string[];
  /** The hooks of the enabled packs. */
  packHooks: PackHook[];
  /** The `watchedNames` of the hosts that are wired. */
  watchedNames: string[];
  /** Each skill file's text, by its path under `skills/`. */
  skills: Map<string, string>;
  /** The PATH to give the agent's shell. It is absent when `kevin` is on the inherited PATH. */
  searchPath?: string;
  /** Whether an absolute path will exist once the plan is applied. */
  exists(path: string): boolean;
  /** Resolves the links in an absolute path, as far as this process may look. */
  real?(path: string): string;
  /** The operating system, if it is not this machine's. */
  system?: typeof Deno.build.os;
  /** Reads one of the host's settings files in the home, with the changes planned so far. */
  read(path: string): JsonObject;
}

/** What enforces one rule on one host. */
export interface Enforcement {
  /** The mechanisms, such as `sandbox` and `guard`. It is empty when nothing enforces the rule. */
  by: string[];
  /** How the host's behaviour differs from the rule, where it does. */
  inexact?: string;
}

/** Text that set-up appends to a file of the user's: that a folder is trusted, unless `purpose` says otherwise. */
export interface FolderTrust {
  /** For an addition that is not about trust: what it is, and why, as the plan says them. */
  purpose?: { what: string; why: string };
  /** The absolute path of that file. */
  file(): string;
  /** What to append to the file's text, or `undefined` if `root` is trusted. Throws when it cannot be added. */
  addition(text: string, root: string): string | undefined;
  /** The text without an earlier addition, and with every other change kept. */
  without(text: string, root: string, addition: string): Promise<string>;
}

/** Entries that one of the user's own JSON files must have. `path` is absolute. */
export interface UserSettings {
  path: string;
  entries: JsonObject;
  /** What the host then does, as the plan says it. By default, it trusts the home and loads Kevin there. */
  purpose?: string;
}

/** How one host is wired. Each host's `wiring.ts` exports one by default. */
export interface HostWiring {
  /** The programs that the host's sandbox needs on Linux, each with the name of its package. */
  sandboxPrograms: Record<string, string>;
  /** Tells the user how to answer the host's trust questions at first launch. */
  trustAdvice: string;
  /** Present if the host confines the agent only in a trusted folder, or needs another line in a file of the user's. */
  folderTrust?: FolderTrust;
  /** What the host needs in the user's own files in order to load a home's wiring. It is asked once that is written. */
  userSettings?(root: string): UserSettings[];
  /** The files in which the host has a `block`. Blocks have no record, so uninstall needs this list. */
  blockFiles: string[];
  /** The paths that the host loads from a copy of Kevin, relative to its root. They are copied into the install. */
  pluginFiles: string[];
  /** The host's files that are committed, so that every clone of a home has them. */
  committedFiles: DesiredItem[];
  /** Lines for the home's `.gitignore`, besides the manifest's `machinePaths`. */
  ignoreLines?: string;
  /** Present if the host takes the home's other MCP servers from a file of the user's. */
  serverRegistry?: ServerRegistry;
  /** The names of the servers that the wiring leaves out, because the user has defined one of that name for the host. */
  clashingServers?(input: WiringInput): string[];
  /** The host's files that are generated for this machine. */
  desiredItems(input: WiringInput): DesiredItem[];
  /** The files that keep the host from the home's secrets until it is wired. */
  unwiredItems?(input: WiringInput): DesiredItem[];
  /** The files as they were `applied`, with the restrictions that the policy has gained since, and no new grant. */
  tightenedItems(input: WiringInput, applied: (path: string) => JsonObject): DesiredItem[];
  /** What enforces each rule on this host, keyed by `ruleKey`. */
  enforcement(input: WiringInput): Map<string, Enforcement>;
}

/** A rule's key in `HostWiring.enforcement`. */
export function ruleKey({ decision, text }: { decision: string; text: string }): string {
  return `${decision} ${text}`;
}
