/** What the guard knows of a shell at one point of a command. @module */
import { UNKNOWN } from "../unknown.ts";

/** A variable's elements: one for a scalar, any number for an array, and none if it is unset. */
export type VariableValue = readonly string[];

/** A working directory, and the values that each variable may have there. The variable `@` holds the arguments. */
export interface ShellState {
  readonly cwd: string;
  readonly variables: ReadonlyMap<string, readonly VariableValue[]>;
}

/** The states in which a command may end, by its status. */
export interface Outcome {
  ok: ShellState[];
  failed: ShellState[];
}

/** The working directory after a `cd` to somewhere unknown. */
const UNKNOWN_FOLDER = `/${UNKNOWN}`;

const MAX_FOLDERS = 12;

/**
 * Thrown when code reads a variable with several possible values. `forEachValue` then reruns that code for each value.
 */
class AmbiguousVariable {
  constructor(readonly name: string, readonly values: readonly VariableValue[]) {}
}

/** Returns a variable's value, or `undefined` if the command inherits it. Call this only inside `forEachValue`. */
export function valueOf(state: ShellState, name: string): VariableValue | undefined {
  const values = state.variables.get(name);
  if (values && values.length > 1) throw new AmbiguousVariable(name, values);
  return values?.[0];
}

/** Returns a copy of the state in which a variable may have any of these values. */
export function withVariable(state: ShellState, name: string, ...values: VariableValue[]): ShellState {
  return { cwd: state.cwd, variables: new Map(state.variables).set(name, values) };
}

/** Returns a copy of the state with another working directory. */
export function withCwd(state: ShellState, cwd: string): ShellState {
  return { ...withVariable(withVariable(state, "OLDPWD", [state.cwd]), "PWD", [cwd]), cwd };
}

/** The outcome of a command that ends in these states whether it succeeds or fails. */
export function eitherStatus(...states: ShellState[]): Outcome {
  return { ok: states, failed: states };
}

function mergeVariables(cwd: string, states: ShellState[]): ShellState {
  if (states.length === 1 && states[0]!.cwd === cwd) return states[0]!;
  const variables = new Map<string, readonly VariableValue[]>();
  for (const name of new Set(states.flatMap((state) => [...state.variables.keys()]))) {
    const lists = new Set(states.map((state) => state.variables.get(name) ?? [[UNKNOWN]]));
    const distinct =
      (): VariableValue[] => [...new Map([...lists].flat().map((value) => [value.join("\0"), value])).values()];
    variables.set(name, lists.size === 1 ? [...lists][0]! : distinct());
  }
  return { cwd, variables };
}

/** Merges states into one for each working directory. Past `MAX_FOLDERS`, the rest share an unknown directory. */
export function mergeStates(...lists: ShellState[][]): ShellState[] {
  const byFolder = new Map<string, ShellState[]>();
  for (const state of new Set(lists.flat())) {
    const cwd = byFolder.has(state.cwd) || byFolder.size < MAX_FOLDERS ? state.cwd : UNKNOWN_FOLDER;
    if (!byFolder.get(cwd)?.push(state)) byFolder.set(cwd, [state]);
  }
  return [...byFolder].map(([cwd, states]) => mergeVariables(cwd, states));
}

/** Merges the outcomes of alternative branches. */
export function anyOf(outcomes: Outcome[]): Outcome {
  if (outcomes.length === 1) return outcomes[0]!;
  const merge = (status: keyof Outcome): ShellState[] => mergeStates(outcomes.flatMap((outcome) => outcome[status]));
  return { ok: merge("ok"), failed: merge("failed") };
}

/** The states in which a command may end, whatever its status. */
export function endStates({ ok, failed }: Outcome): ShellState[] {
  // Failed states come first, so that they survive `MAX_FOLDERS`: they hold the folder that the shell stays in when
  // `cd` names a missing one.
  return mergeStates(failed, ok);
}

/** Runs `work` once for each combination of values of the variables that it reads. */
export function forEachValue(state: ShellState, work: (state: ShellState) => Outcome): Outcome {
  try {
    return work(state);
  } catch (error) {
    if (!(error instanceof AmbiguousVariable)) throw error;
    return anyOf(error.values.map((value) => forEachValue(withVariable(state, error.name, value), work)));
  }
}
