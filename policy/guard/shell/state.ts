/** What the guard knows of a shell at one point of a command. @module */
import { UNKNOWN } from "../unknown.ts";

/** A variable's elements. One that is not an array has one, and one that is unset has none. */
export type Value = readonly string[];

/** A working directory, and the values that each variable may have there. The arguments are the variable `@`. */
export interface State {
  readonly cwd: string;
  readonly variables: ReadonlyMap<string, readonly Value[]>;
}

/** The states in which a command may end, by its status. */
export interface Outcome {
  ok: State[];
  failed: State[];
}

/** The working directory after a `cd` to somewhere unknown. */
const UNKNOWN_FOLDER = `/${UNKNOWN}`;

const MAX_FOLDERS = 12;

/** Thrown on reading a variable that may have several values, so that the reader is run once for each. */
class Ambiguous {
  constructor(readonly name: string, readonly values: readonly Value[]) {}
}

/** A variable's value, or `undefined` if the command inherits it. Call this under `forEachValue`. */
export function valueOf(state: State, name: string): Value | undefined {
  const values = state.variables.get(name);
  if (values && values.length > 1) throw new Ambiguous(name, values);
  return values?.[0];
}

/** The state in which a variable has one of these values. */
export function assigned(state: State, name: string, ...values: Value[]): State {
  return { cwd: state.cwd, variables: new Map(state.variables).set(name, values) };
}

/** The state after a change of folder. */
export function movedTo(state: State, cwd: string): State {
  return { ...assigned(assigned(state, "OLDPWD", [state.cwd]), "PWD", [cwd]), cwd };
}

/** A command that may succeed or fail, and ends in these states either way. */
export function either(...states: State[]): Outcome {
  return { ok: states, failed: states };
}

function merged(cwd: string, states: State[]): State {
  if (states.length === 1 && states[0]!.cwd === cwd) return states[0]!;
  const variables = new Map<string, readonly Value[]>();
  for (const name of new Set(states.flatMap((state) => [...state.variables.keys()]))) {
    const lists = new Set(states.map((state) => state.variables.get(name) ?? [[UNKNOWN]]));
    const distinct = (): Value[] => [...new Map([...lists].flat().map((value) => [value.join("\0"), value])).values()];
    variables.set(name, lists.size === 1 ? [...lists][0]! : distinct());
  }
  return { cwd, variables };
}

/** These states as one for each folder. Past a dozen, the folder is unknown. */
export function joined(...lists: State[][]): State[] {
  const byFolder = new Map<string, State[]>();
  for (const state of new Set(lists.flat())) {
    const cwd = byFolder.has(state.cwd) || byFolder.size < MAX_FOLDERS ? state.cwd : UNKNOWN_FOLDER;
    if (!byFolder.get(cwd)?.push(state)) byFolder.set(cwd, [state]);
  }
  return [...byFolder].map(([cwd, states]) => merged(cwd, states));
}

/** Any one of these outcomes. */
export function anyOf(outcomes: Outcome[]): Outcome {
  if (outcomes.length === 1) return outcomes[0]!;
  return { ok: joined(outcomes.flatMap(({ ok }) => ok)), failed: joined(outcomes.flatMap(({ failed }) => failed)) };
}

/** The states in which a command may end, whatever its status. */
export function endings({ ok, failed }: Outcome): State[] {
  // A `cd` is taken to fail only where its folder is missing, so those states are the ones to keep.
  return joined(failed, ok);
}

/** Runs `work` once for each combination of values of the variables that it reads. */
export function forEachValue(state: State, work: (state: State) => Outcome): Outcome {
  try {
    return work(state);
  } catch (error) {
    if (!(error instanceof Ambiguous)) throw error;
    return anyOf(error.values.map((value) => forEachValue(assigned(state, error.name, value), work)));
  }
}
