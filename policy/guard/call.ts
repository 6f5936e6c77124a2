/** The guard's input and output, independent of any host's format. @module */
import type { BuiltInRule } from "../built_in_rules.ts";
import type { Policy } from "../policy.ts";

/** A file access by one of a host's built-in tools. A search reads every file below `path` that matches `glob`. */
export interface FileAccess {
  use: "read" | "search" | "write";
  path: string;
  glob?: string;
}

/** A tool call. `cwd` is absolute, and the base of its relative paths. */
export type ToolCall =
  | { kind: "shell"; cwd: string; command: string; leavesSandbox: boolean }
  /** A command for a shell that does not use Bash's syntax, such as PowerShell. */
  | { kind: "foreign shell"; cwd: string; command: string; leavesSandbox: boolean }
  | { kind: "files"; cwd: string; tool: string; accesses: FileAccess[] }
  /** A tool of an MCP server other than Kevin's. The host may have replaced `-` with `_` in its name. */
  | { kind: "outside tool"; tool: string }
  | { kind: "other" };

/** What the guard needs to know of Kevin's command line. */
export interface KevinCommands {
  /** Each command's words. `changesPolicy` is true, or the option that makes the command change the policy. */
  commands: { words: string[]; changesPolicy?: true | string }[];
  /** The words of the command that each task in Kevin's `deno.json` runs. */
  tasks: Record<string, string[]>;
}

/** The sandbox that a host is about to run a call in. */
export interface RunningSandbox {
  /** It is `behind` when the wiring has gained a restriction since the launch, and `dropped` when it hides no secret. */
  state: "current" | "behind" | "dropped";
  /** In a linked folder, whether the session started just before its wiring hid a secret store. */
  isBehindLink?(): boolean;
  /** `read` if only a command that the user approves can write this path, and `deny` if none can. */
  limitOn(path: string): "read" | "deny" | undefined;
  /** What the model asked the user to allow this command, where that is known. */
  request?: "nothing" | "writes" | "network";
}

/** What the model is told about getting a command approved. Claude Code needs none. */
export interface HostAdvice {
  /** The words at the start of a command that make the host ask the user. */
  askPrefix: string[];
  /** What a command must be given in order to write a read-only file. */
  writes: string;
  /** How a command gets the network. */
  network: string;
  /** How the user gets the home's sandbox back. */
  relaunch: string;
}

/**
 * What Kevin's own sandbox opens for a command that the user approves. `write` opens the user's folders and the paths
 * under an ask rule. `git` opens all of the home, for a pull or a push.
 */
export type Grant = "network" | "write" | "git";

/** Everything that the guard needs, besides the call itself, to reach a verdict. */
export interface GuardConfig {
  policy: Policy;
  /**
   * The paths in the home that hold the agent's policy. A file inside a listed folder is also listed if it may be a
   * link, so that its target is protected.
   */
  policyPaths: string[];
  /** The names from which some host loads settings or code, in any folder of the home. */
  launchFiles: string[];
  /** Absolute paths outside the home that the agent must not change: Kevin's install and the hosts' settings. */
  machinePaths: string[];
  /** Absolute paths outside the home that hold Kevin's keys. */
  machineSecrets: string[];
  /** Returns the rules that hold beside the policy's own. */
  builtInRules(): BuiltInRule[];
  /** Whether the secret store has anything in it. */
  holdsKeys(): boolean;
  /** Variables that the agent's shell has, besides `HOME` and the policy's own. */
  variables: Record<string, string>;
  /** The hosts' commands that change their settings: one of `programs`, followed by a subcommand in `groups`. */
  hostCommands: { programs: string[]; groups: string[] }[];
  /** Loads Kevin's own commands. The guard calls this only when a call runs one of them. */
  kevinCommands(): KevinCommands;
  /**
   * Whether the host can ask the user when the guard says to. A host that cannot prompts only for a command that starts
   * literally with a rule's prefix.
   */
  canAsk: boolean;
  advice?: HostAdvice;
  /** Whether the host is wired to ask before a tool of another MCP server, whose name has `_` for each `-`. */
  promptsFor?(tool: string): boolean;
  sandbox?: RunningSandbox;
  /** Set if the host's commands run in Kevin's own sandbox, so that the verdict has to give their grants. */
  kevinSandbox?: { hasNetwork: boolean };
  /** If given, an objection under any other rule is dropped, and the rest of the call is still judged. */
  onlyRules?: string[];
}

/**
 * Why a call is denied or needs the user's approval. `rule` and `program` are safe to log, but `reason` may quote
 * arguments.
 */
export interface Objection {
  decision: "deny" | "ask";
  reason: string;
  rule: string;
  program: string;
}

/** The guard's answer. It is never `allow`: a pass leaves the call to the host's own rules. */
export type Verdict = (Objection | { decision: "pass"; reason: string }) & { grants?: Grant[] };
