/** What the guard is asked, and what it answers, in no host's format. @module */
import type { Policy } from "../policy.ts";

/** A file that one of a host's own tools reaches. A search reads all below `path` that fits `glob`. */
export interface FileAccess {
  use: "read" | "search" | "write";
  path: string;
  glob?: string;
}

/** A tool call. `cwd` is absolute, and the base of its relative paths. */
export type ToolCall =
  | { kind: "shell"; cwd: string; command: string; leavesSandbox: boolean }
  /** A command for a shell whose language is not Bash's. */
  | { kind: "foreign shell"; cwd: string; command: string; leavesSandbox: boolean }
  | { kind: "files"; cwd: string; tool: string; accesses: FileAccess[] }
  /** A tool of an MCP server that is not Kevin's, on a host that writes `-` in such names as `_`. */
  | { kind: "outside tool"; tool: string }
  | { kind: "other" };

/** What the guard needs to know of Kevin's command line. */
export interface KevinCommands {
  /** Each command's words. `changesPolicy` is true, or the switch that makes the command change the policy. */
  commands: { words: string[]; changesPolicy?: true | string }[];
  /** The words of the command that each task in Kevin's `deno.json` runs. */
  tasks: Record<string, string[]>;
}

/** What a call is judged against. */
export interface Setting {
  policy: Policy;
  /** The home's own paths that decide how the agent is confined. A file in such a folder is listed if it may be a link. */
  policyPaths: string[];
  /** Absolute paths outside the home that decide how the agent is confined: Kevin's install, the hosts' settings. */
  machinePaths: string[];
  /** Absolute paths outside the home that hold Kevin's keys. */
  machineSecrets: string[];
  /** Variables that the agent's shell has, besides `HOME` and the policy's own. */
  variables: Record<string, string>;
  /** The hosts' commands that change their settings: one of `programs`, then one of `groups`. */
  hostCommands: { programs: string[]; groups: string[] }[];
  /** Kevin's own commands. This is called only for a call that runs one. */
  kevinCommands(): KevinCommands;
  /** Whether the host can ask on the guard's behalf. One that cannot prompts only for a rule's prefix, plainly spelled. */
  canAsk: boolean;
}

/** A call that must not run, or not unasked. `rule` and `program` are safe to log; `reason` may quote arguments. */
export interface Objection {
  decision: "deny" | "ask";
  reason: string;
  rule: string;
  program: string;
}

/** The guard's answer. It is never `allow`: a pass leaves the call to the host's own rules. */
export type Verdict = Objection | { decision: "pass"; reason: string };
