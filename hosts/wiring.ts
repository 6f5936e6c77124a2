/** How a host says what it needs in a home. The reconciler makes it so. @module */
import type { JsonObject } from "../home/json.ts";
import type { Wish } from "../home/merge/settings.ts";
import type { Policy } from "../policy/policy.ts";
import type { HookEvent } from "./hooks.ts";

/** One thing that a home should have. Paths are relative to the home. */
export type Wanted =
  | { kind: "folder"; path: string; mode?: number }
  /** Written when missing, and the user's from then on. */
  | { kind: "starter"; path: string; text: string; mode?: number }
  /** Merged three ways with the user's edits. `whenFound` is for a file that Kevin never wrote. */
  | { kind: "template"; path: string; text: string; whenFound: "append" | "keep" }
  /** Lines between two `#` markers, always rewritten. */
  | { kind: "block"; path: string; text: string }
  /** Entries of a JSON or TOML file. Each `part` of one file is recorded, and so removed, by itself. */
  | { kind: "settings"; path: string; part?: string } & Wish;

/** A `kevin` command that a host runs on an event. */
export interface WantedHook {
  event: HookEvent;
  /** The one of Kevin's tools that it runs before. */
  tool?: string;
  command: string;
}

/** What a host's wiring is made from. */
export interface WiringInput {
  /** What the user wrote in the settings, without the entries that wiring added there. */
  policy: Policy;
  /** The same, file by file. */
  settings: { shared: JsonObject; local: JsonObject };
  /** The copy of Kevin to point at. */
  kevin: string;
  /** Whether that copy is the user's install. */
  isInstall: boolean;
  /** Folders outside the home that decide how Kevin runs, which the agent must not write. */
  protectedFolders: string[];
  /** The server's tools, those of packs that are off too. */
  tools: string[];
  /** The hooks of the enabled packs. */
  packHooks: WantedHook[];
  /** Each skill file's text, by its path under `skills/`. */
  skills: Map<string, string>;
  /** The PATH to give the agent's shell, where `kevin` would not be on the one that it inherits. */
  searchPath?: string;
  /** Whether an absolute path will exist once the plan is applied. */
  exists(path: string): boolean;
  /** A settings file of the host's in the home, as it is now. */
  read(path: string): JsonObject;
}

/** What enforces one rule on one host. */
export interface Enforcement {
  /** The mechanisms, such as `sandbox` and `guard`. Empty when nothing does. */
  by: string[];
  /** How the host's behaviour differs from the rule, where it does. */
  inexact?: string;
}

/** How one host is wired. Each host's `wiring.ts` exports one by default. */
export interface HostWiring {
  /** Programs that its sandbox needs on Linux, each with its package. */
  sandboxPrograms: Record<string, string>;
  /** What it will ask the user at first launch. */
  trust: string;
  /** The files in which it has a `block`, of which there is no record to undo it by. */
  blocks: string[];
  /** What it loads from a copy of Kevin, relative to that copy's root. An install holds these. */
  pluginFiles: string[];
  /** The files that every clone of a home has for it. */
  committed: Wanted[];
  /** Lines for the home's `.gitignore`, besides its manifest's `machinePaths`. */
  ignored?: string;
  /** This machine's files for it. */
  wanted(input: WiringInput): Wanted[];
  /** What enforces each rule there, by `decision` and text joined with a space. */
  enforcement(input: WiringInput): Map<string, Enforcement>;
}

/** A rule's key in `HostWiring.enforcement`. */
export function ruleKey({ decision, text }: { decision: string; text: string }): string {
  return `${decision} ${text}`;
}
