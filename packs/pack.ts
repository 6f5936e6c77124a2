import type * as z from "zod";
import type { PackHook } from "../hosts/wiring.ts";
import type { Action, Call } from "../policy/action.ts";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import type { Policy } from "../policy/policy.ts";
import type { Powers } from "../policy/roles.ts";
import type { RankerSource } from "../recall/mod.ts";
import type { SettingsEdit } from "./settings_edit.ts";

/** A pack's manifest, which says what enabling it grants. It imports no tool code, because any launch may load it. */
export interface Pack {
  name: string;
  summary: string;
  /** The pack's tools, each with the permission rule that enabling the pack adds. */
  tools: Record<string, "allow" | "ask">;
  /** The names of the secrets that the pack can use under these settings, each with its purpose. */
  keys?(policy: Policy): Record<string, string>;
  /** The hooks that the enabled pack needs on every host. */
  hooks?: PackHook[];
  /** The permissions that the enabled pack adds to the server. Never throws: invalid settings grant nothing. */
  powers(policy: Policy): Powers;
  /** What the user must still do after enabling the pack. `storeKeys` has a step for each missing secret. */
  stepsLeft?(home: HomeWithPolicy, storeKeys: string[]): string[];
  /** Text that the enabled pack adds to a new session's context. */
  context?(home: HomeWithPolicy): string;
  /** The question with which `kevin setup` offers the pack. */
  offer?: string;
  /** The folder of what the pack derives from the home's text. It is deleted when the pack is turned off. */
  cache?: string;
  /** Whether its `actions.ts` has `recall`. A search loads that file only then. */
  ranksRecall?: true;
}

/** A command, `kevin pack <pack> <word>`, that changes what a pack may access. The model gets no tool for it. */
export interface SettingCommand<Shape extends z.ZodRawShape = z.ZodRawShape> {
  word: string;
  description: string;
  /** The positional arguments, in order. */
  input: Shape;
  /** Checks the input and returns the edits to make. */
  edits(policy: Policy, input: z.output<z.ZodObject<Shape>>): SettingsEdit[];
}

/** The default export of a pack's `actions.ts`. */
export interface PackActions {
  actions: Action[];
  settings?: SettingCommand[];
  /** Fetches what the pack needs, or takes it from a folder, before a person turns it on. A tool call never does. */
  download?(call: Call, from?: string): Promise<void>;
  /** Does the pack's slow first work, after a person has turned it on. */
  prepare?(call: Call): Promise<void>;
  /** For the doctor: what is wrong with that download on this machine, if anything. */
  checkDownload?(): Promise<string | undefined>;
  /** Erases from the pack's `cache` what came from text that is now deleted, denied, secret or forgotten. */
  applyRules?(home: HomeWithPolicy): Promise<void>;
  /** The pack's say in recall's ranking. */
  recall?: RankerSource;
}
