import type { Actor, Use } from "../paths/access.ts";
import type { Reach } from "../paths/reach.ts";
import type { Stream } from "../unknown.ts";

/** How a program starts another. A script's arguments are the variable `@`. */
export interface Launch {
  cwd?: string;
  variables?: Record<string, string | string[]>;
  input?: Stream;
}

/** One run of a program, with the means to say what it does. */
export interface Invocation extends Actor {
  /** The program as typed, with any folder. */
  typed: string;
  args: string[];
  input: Stream;
  variable(name: string): string | undefined;
  /** Says that the program does this with these paths, as typed. */
  use(use: Use, paths: string | string[], reach?: Reach): void;
  /** What an earlier part of the command put in a file. `-` is standard input. */
  content(path: string): Stream | undefined;
  /** The same run, after the program has changed to a folder. */
  in(folder: string): Invocation;
  /** Says that this run is another spelling of a command, for rules to match. */
  amountsTo(argv: string[]): void;
  /** Says that the program starts another, or a shell script. Gives what that prints. */
  run(argv: string[], launch?: Launch): Stream;
  shell(script: string, launch?: Launch): Stream;
}

/** What a program does with its arguments. Gives what it prints, where that can be told. */
export type Program = (call: Invocation) => Stream | void;

/** Programs by name. A key may hold several names, with spaces between. */
export type Programs = Record<string, Program>;

/** Programs that share one model, each with its row of a table. */
export function fromTable<Row>(
  table: Record<string, Row>,
  model: (call: Invocation, row: Row) => Stream | void,
): Programs {
  return Object.fromEntries(Object.entries(table).map(([names, row]) => [names, (call) => model(call, row)]));
}
