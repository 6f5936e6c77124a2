import type { Policy } from "../policy/policy.ts";
import type { Powers } from "../policy/roles.ts";

/** A hook that a pack needs in the home, on both hosts, while it is enabled. */
export interface PackHook {
  event: "SessionStart" | "PreToolUse" | "PreCompact" | "PostCompact" | "Stop";
  /** For `PreToolUse`: the one of Kevin's tools that it runs before. */
  tool?: string;
  /** The `kevin` command to run. It also gets `--hook-protocol=` and the home. */
  command: string;
}

/** Everything that enabling a pack grants. A manifest imports no tool code: every launch may load it. */
export interface Pack {
  name: string;
  summary: string;
  /** Its tools, and the rule that enabling adds for each. */
  tools: Record<string, "allow" | "ask">;
  /** The secrets that it can use, each with what it is for. */
  keys: Record<string, string>;
  hooks?: PackHook[];
  /** What the server may reach while it is enabled. Never throws: settings that make no sense grant nothing. */
  powers(policy: Policy): Powers;
}

/** The variable, in the settings' `env`, that records that a pack is enabled. */
export function packVariable(name: string): string {
  return `KEVIN_PACK_${name.toUpperCase()}`;
}

/** Whether the settings enable the pack of this name. */
export function isEnabled(policy: Policy, name: string): boolean {
  return policy.env[packVariable(name)] === "on";
}
