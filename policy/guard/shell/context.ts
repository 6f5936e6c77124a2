import type { Command, SyntaxNode } from "unbash";
import type { CallCheck } from "../call_check.ts";
import type { Stream } from "../unknown.ts";
import type { Outcome, ShellState } from "./state.ts";

/** The input, output and definitions that apply to the part of a command that is being judged. */
export interface ShellContext {
  readonly check: CallCheck;
  /** The text that the positions of nodes refer to. */
  readonly source: string;
  readonly input: Stream;
  /** Collects what the part prints. */
  readonly output: Stream[];
  /** Collects the commands that the part runs, innermost last, for rules that name a whole pipeline. */
  readonly commands: string[][];
  /** The functions and aliases defined so far. */
  readonly functions: Map<string, (args: string[], state: ShellState, context: ShellContext) => Outcome>;
  /** Collects the states in which a loop's body is left early. */
  readonly loopExits: ShellState[];
  /** The names of the functions that are running, so that a recursive call is not followed. */
  readonly runningFunctions: readonly string[];
  /** The commands that the host's own prefix rules can match, and the words of the one that is running. */
  readonly plainCommands: ReadonlySet<Command>;
  readonly plainWords?: string[];
  /** The evaluator's entry points, passed here so that the modules that it imports need not import it back. */
  evaluate(node: SyntaxNode, states: ShellState[], context: ShellContext): Outcome;
  evaluateText(source: string, state: ShellState, context: ShellContext): Outcome;
}

/** Runs `work` and returns its output, which is kept out of the context's own output. */
export function captureOutput(context: ShellContext, work: (context: ShellContext) => unknown): Stream {
  const output: Stream[] = [];
  work({ ...context, output });
  let text: string | undefined;
  const { budget } = context.check;
  return () => text ??= budget.nested(() => budget.scan(output.map((stream) => budget.scan(stream())).join("")));
}
