/** One definition serves a `kevin` command and its MCP tool. @module */
import type * as z from "zod";
import type { GovernedHome } from "./open_home.ts";

/** The way to the person who typed a command. For a tool call there is nobody: questions are refused. */
export interface Terminal {
  /** Whether questions can be asked: a terminal is attached and `--yes` was not given. */
  readonly isInteractive: boolean;
  /** Shows text before the result, such as a plan. With `--json` it goes to stderr. */
  say(text: string): void;
  /** True under `--yes`, and in an `ask` tool, which the user has just approved. Throws when nobody can answer. */
  confirm(question: string): Promise<boolean>;
  /** A line of text, or `fallback` when no question can be asked. `check` returns what is wrong with an answer. */
  ask(question: string, fallback: string, check?: (answer: string) => string | undefined): Promise<string>;
  /** A value typed without echo, or all of standard input less its last line end. */
  askSecret(question: string): Promise<string>;
  /** All of standard input, or `undefined` when that is a terminal. Refuses more than `maxBytes`. */
  readInput(maxBytes: number): Promise<string | undefined>;
  /** Draws or moves a progress bar. It is cleared when `done` reaches `total`. */
  progress(label: string, done: number, total: number): void;
}

/** What set-up needs to know of a tool in order to write its rules. */
export interface ToolSummary extends Pick<Action, "pack" | "asks"> {
  name: string;
}

/** The circumstances of one call. */
export interface Call {
  /** The home, opened on first use. Reading this outside a home throws an error that says what to do. */
  readonly home: GovernedHome;
  /** The home's root, or `undefined` outside a home. */
  readonly root: string | undefined;
  /** The folder that `--home` named, whether or not it is a home. */
  readonly folder?: string;
  /** Who chose the input. A path from the agent is never trusted. */
  readonly caller: "person" | "agent";
  readonly terminal: Terminal;
  /** The `_meta` of a tool call. */
  readonly meta: Record<string, unknown>;
  /** Every tool that Kevin has. A command loads the whole registry only when it calls this. */
  tools(): Promise<readonly ToolSummary[]>;
}

/** Something that Kevin does on request. */
export interface Action<Input extends z.ZodObject = z.ZodObject, Output = unknown> {
  /** The words after `kevin`, such as `task create`. Without it there is no command. */
  command?: string;
  /** The tool's name, such as `task_create`. Without it there is no tool. */
  tool?: string;
  /** Its first sentence is the summary in `kevin --help`. The model reads all of it. */
  description: string;
  /**
   * A field `dry_run` is the option `--dry-run`. A list's option repeats, or takes commas. An object's takes JSON.
   * Give each field a short `.describe()`. `--home`, `--json` and `--yes` are added to every command.
   */
  input: Input;
  /** The fields that a command takes as arguments, in order. A list takes all the rest. */
  positional?: (keyof z.input<Input> & string)[];
  /** Joins the remaining words into the last argument, so that `kevin recall the old plan` needs no quotes. */
  joinsWords?: true;
  /** The lists whose items are sentences, so that a comma does not part them. */
  prose?: (keyof z.input<Input> & string)[];
  /** The fields that only a person may give. The tool does not have them. */
  personOnly?: (keyof z.input<Input> & string)[];
  /**
   * `read` changes nothing but derived files; `add` only adds; `change` may replace or remove. The CLI refuses the
   * last two in the agent's shell, and names the tool.
   */
  effect: "read" | "add" | "change";
  /**
   * Marks a command that changes the agent's own policy, keys or install, which the guard refuses to the agent. A
   * switch's field here, such as `fix`, means that only that switch makes the command do so.
   */
  changesPolicy?: true | (keyof z.input<Input> & string);
  /** Whether it reaches beyond this machine. */
  isOpenWorld?: true;
  /** The host must ask before each call, and the server refuses the call unless the policy has that rule. */
  asks?: true;
  /** The pack that it belongs to. Its tool is listed only while that pack is enabled. */
  pack?: string;
  /** Loads the tool into every Claude Code session, where others wait behind a search. */
  alwaysLoad?: true;
  /** Does it. Import the code here, with `await import()`, so that other commands do not pay for loading it. */
  run(input: z.output<Input>, call: Call): Output | Promise<Output>;
  /** The result, for people. `--json` and tools give the result itself, which for a tool must be an object. */
  print(output: Output): string;
  /** The command's exit status for a result, where that is not always 0. A tool reports any other as an error. */
  exitCode?(output: Output): number;
  /** Runs once in the server, after it has started to answer, for work such as warming an index. */
  onServe?(home: GovernedHome): void | Promise<void>;
}

/** Types an action's `run` and `print` from its schema. Put `run` before `print`, so that the result is inferred. */
export function defineAction<Input extends z.ZodObject, Output>(action: Action<Input, Output>): Action {
  return action as unknown as Action;
}
