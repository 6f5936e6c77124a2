/** The files that the wiring writes for the plugin. @module */
import type { Decision } from "../../../policy/rule.ts";
import type { HookEvent } from "../../hooks.ts";

/** Rules by decision, then by OpenCode's name for a permission. Each is a pattern in which `*` and `?` are wild. */
export type Rules = Partial<Record<Decision, Record<string, string[]>>>;

/** An MCP server: a command, or the address of a remote one. */
export type Server = ({ args: string[] } | { url: string }) & { timeoutMs?: number };

/** The contents of `PLUGIN_SETTINGS`. */
export interface PluginSettings {
  /** What holds for a permission unless one of `rules` matches. */
  defaults?: Rules;
  /** The patterns for `read` and `edit` that start with `/` are absolute paths. */
  rules?: Rules;
  /** The variables of the agent's shell and of Kevin's server. */
  env?: Record<string, string>;
  /** The PATH of the agent's shell, if it is not the inherited one. */
  searchPath?: string;
  servers?: Record<string, Server>;
  /** The names that `bin/set-aside` looks for around each command. */
  watchedNames?: string[];
  packHooks?: { event: HookEvent; tool?: string; command: string }[];
}

/**
 * The key of the permission that denies every tool until the plugin takes it out. OpenCode obeys the last rule that
 * matches, and a key keeps the place that it has in the first file to use it, so this is one that nobody else writes.
 */
export const LOCK = "***";

/** The shell until the plugin sets one. It holds even for an agent whose own rules allow commands. */
export const LOCKED_SHELL = "false";

/** What the model is told until the plugin takes this out of the config. */
export const LOCK_NOTICE = ".opencode/locked.md";

/** OpenCode's own agents that have tools. */
export const NATIVE_AGENTS: string[] = ["build", "plan", "general", "explore"];
