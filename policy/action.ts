/** An action is one definition that serves as both a `kevin` command and its MCP tool. @module */
import type * as z from "zod";
import type { HomeWithPolicy } from "./open_home.ts";

/** Input from, and output to, the person who typed a command. In a tool call nobody can answer questions. */
export interface Terminal {
  /** Whether questions can be asked: a terminal is attached and `--yes` was not given. */
  readonly isInteractive: boolean;
  /** Shows text before the result, such as a plan. With `--json` it goes to stderr. */
  say(text: string): void;
  /**
   * Returns true under `--yes`, and in an `asks` tool, which the user has just approved. Throws when nobody can answer.
   */
  confirm(question: string): Promise<boolean>;
  /**
   * Asks for a line of text, or returns `fallback` if not interactive. `check` returns what is wrong with an answer.
   */
  ask(question: string, fallback: string, check?: (answer: string) => string | undefined): Promise<string>;
  /** Reads a value without echoing it, or reads all of standard input and drops the final newline. */
  askSecret(question: string): Promise<string>;
  /** Reads all of standard input, or returns `undefined` if that is a terminal. Throws past `maxBytes`. */
  readInput(maxBytes: number): Promise<string | undefined>;
  /** Draws or moves a progress bar. It is cleared when `done` reaches `total`. */
  progress(label: string, done: number, total: number): void;
}

/** What set-up needs to know of a tool in order to write its rules. */
export interface ToolSummary extends Pick<Action, "pack" | "asks"> {
  name: string;
}

/** The context in which an action runs. */
export interface Call {
  /** The home, opened on first use. Reading this outside a home throws an error that says what to do. */
  readonly home: HomeWithPolicy;
  /** The home's root, or `undefined` outside a home. */
  readonly root: string | undefined;
  /** The folder that `--home` named, whether or not it is a home. */
  readonly folder?: string;
  /** The project of the linked folder that the command or the session was started in. */
  readonly project?: string;
  /** Who chose the input. A path from the agent is never trusted. */
  readonly caller: "person" | "agent";
  readonly terminal: Terminal;
  /** The `fileVersion` of the file that the caller was shown. An edit is refused if the file has another by now. */
  readonly version?: string;
  /** The `_meta` of a tool call. */
  readonly meta: Record<string, unknown>;
  /** Aborts when the host cancels a tool call. Pass it to every request, wait and subprocess. */
  readonly signal: AbortSignal;
  /** Lists all of Kevin's tools. A command loads the whole registry only when it calls this. */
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
  /** Whether the last argument is another program's command line, which must not lose a word to Kevin's options. */
  takesCommand?: true;
  /** The list fields whose items are sentences, and so are not split at commas. */
  prose?: (keyof z.input<Input> & string)[];
  /** For an option that may be typed with no value, the value that it then has. */
  impliedValues?: Partial<Record<keyof z.input<Input> & string, string>>;
  /** What Tab offers for a field: paths, or these words. An enum's values need no entry. */
  completes?: Partial<Record<keyof z.input<Input> & string, "file" | "folder" | readonly string[]>>;
  /** The fields that only a person may give. The tool does not have them. */
  personOnly?: (keyof z.input<Input> & string)[];
  /**
   * `read` changes nothing but derived files; `add` only adds; `change` may replace or remove. The CLI refuses the
   * last two in the agent's shell, and names the tool.
   */
  effect: "read" | "add" | "change";
  /**
   * Marks a command that changes the agent's own policy, keys or install, which the guard refuses to the agent. If this
   * names a boolean field, such as `fix`, the command makes such a change only with that option.
   */
  changesPolicy?: true | (keyof z.input<Input> & string);
  /** Other actions run only once the home is repaired after a pull. This one sees to that itself, or is part of it. */
  repairsItself?: true;
  /** Whether the action reaches beyond this machine. */
  isOpenWorld?: true;
  /** The host must ask before each call, and the server refuses the call unless the policy has that rule. */
  asks?: true;
  /** The pack that the action belongs to. Its tool is listed only while that pack is enabled. */
  pack?: string;
  /** Loads the tool into every Claude Code session. The model finds other tools through tool search. */
  alwaysLoad?: true;
  /** Runs the action. Import its code here with `await import()`, so that other commands do not load it. */
  run(input: z.output<Input>, call: Call): Output | Promise<Output>;
  /** Formats the result for people. `--json` and tools return the result itself, which for a tool must be an object. */
  print(output: Output): string;
  /** The command's exit status for a result; 0 by default. A tool reports any other status as an error. */
  exitCode?(output: Output): number;
  /** For a command that goes on after its result is printed: settles when the command is to end. */
  runsUntil?(output: Output): Promise<void> | undefined;
  /** Runs once in the server, after it has started to answer, for work such as warming an index. */
  onServe?(home: HomeWithPolicy): void | Promise<void>;
}

/** Types an action's `run` and `print` from its schema. Put `run` before `print`, so that the result is inferred. */
export function defineAction<Input extends z.ZodObject, Output>(action: Action<Input, Output>): Action {
  return action as unknown as Action;
}
