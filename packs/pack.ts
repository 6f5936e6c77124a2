import type * as z from "zod";
import type { WantedHook } from "../hosts/wiring.ts";
import type { Action } from "../policy/action.ts";
import type { GovernedHome } from "../policy/open_home.ts";
import type { Policy } from "../policy/policy.ts";
import type { Powers } from "../policy/roles.ts";
import type { SettingsEdit } from "./settings_edit.ts";

/** A pack's manifest, which says what enabling it grants. It imports no tool code, because any launch may load it. */
export interface Pack {
  name: string;
  summary: string;
  /** Its tools, and the rule that enabling adds for each. */
  tools: Record<string, "allow" | "ask">;
  /** The secrets that it can use under these settings, each with what it is for. */
  keys?(policy: Policy): Record<string, string>;
  /** The hooks that it needs on every host while it is enabled. */
  hooks?: WantedHook[];
  /** What the server may reach while it is enabled. Never throws: settings that make no sense grant nothing. */
  powers(policy: Policy): Powers;
  /** What the user must still do once it is enabled. `storeKeys` has a step for each of its keys that is not stored. */
  stepsLeft?(home: GovernedHome, storeKeys: string[]): string[];
  /** What a new session is told while it is enabled. */
  context?(home: GovernedHome): string;
}

/** A command, `kevin pack <pack> <word>`, that sets where a pack reaches. It never has a tool. */
export interface SettingCommand<Shape extends z.ZodRawShape = z.ZodRawShape> {
  word: string;
  description: string;
  /** Its arguments, in order. */
  input: Shape;
  /** Checks the input and returns the edits to make. */
  edits(policy: Policy, input: z.output<z.ZodObject<Shape>>): SettingsEdit[];
}

/** Types a setting command's `edits` from its arguments. */
export function defineSetting<Shape extends z.ZodRawShape>(command: SettingCommand<Shape>): SettingCommand {
  return command as unknown as SettingCommand;
}

/** What a pack's `actions.ts` exports by default. */
export interface PackActions {
  actions: Action[];
  settings?: SettingCommand[];
}
