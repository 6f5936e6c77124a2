import type { Accessor, PathUse } from "../paths/access.ts";
import type { ScanOptions } from "../paths/scan_options.ts";
import type { Stream } from "../unknown.ts";

/** How a program starts another one. A script's arguments go in the variable `@`. */
export interface LaunchOptions {
  cwd?: string;
  variables?: Record<string, string | string[]>;
  input?: Stream;
}

/**
 * One run of a program. Its model calls these methods to report what the program would do, and each report is judged at
 * once.
 */
export interface Invocation extends Accessor {
  args: string[];
  input: Stream;
  variable(name: string): string | undefined;
  /** Reports that the program uses these paths, as typed. */
  use(use: PathUse, paths: string | string[], scanOptions?: ScanOptions): void;
  /** Returns what an earlier part of the command wrote to a file. `-` is standard input. */
  content(path: string): Stream | undefined;
  /** Returns the same run with another working directory. */
  in(folder: string): Invocation;
  /** Reports that this run is equivalent to another command, so that rules for that command apply. */
  treatAs(argv: string[]): void;
  /** `run` reports that the program starts another, and `shell` that it runs a script. Both return the output. */
  run(argv: string[], launch?: LaunchOptions): Stream;
  shell(script: string, launch?: LaunchOptions): Stream;
}

/** Reports what a program does with its arguments, and returns its output if that can be predicted. */
export type ProgramModel = (call: Invocation) => Stream | void;

/** Models by program name. A key may hold several names, separated by spaces. */
export type ProgramModels = Record<string, ProgramModel>;

/** Builds the models of programs that differ only in their row of a table. */
export function fromTable<Row>(
  table: Record<string, Row>,
  model: (call: Invocation, row: Row) => Stream | void,
): ProgramModels {
  return Object.fromEntries(Object.entries(table).map(([names, row]) => [names, (call) => model(call, row)]));
}
