import type { Command, SyntaxNode } from "unbash";
import type { Inquiry } from "../inquiry.ts";
import type { Stream } from "../unknown.ts";
import type { Outcome, State } from "./state.ts";

/** What surrounds a part of a command while it is judged. */
export interface Context {
  readonly inquiry: Inquiry;
  /** The text that the positions of nodes refer to. */
  readonly source: string;
  readonly input: Stream;
  /** Collects what the part prints. */
  readonly output: Stream[];
  /** Collects the commands that the part runs, innermost last, for rules that name a whole pipeline. */
  readonly commands: string[][];
  /** The functions and aliases defined so far. */
  readonly functions: Map<string, (args: string[], state: State, context: Context) => Outcome>;
  /** Collects the states in which a loop's body is left early. */
  readonly leaving: State[];
  /** The functions that are running. */
  readonly active: readonly string[];
  /** The commands that the host's own rules can see, and the words of the one that is running. */
  readonly plainCommands: ReadonlySet<Command>;
  readonly plain?: string[];
  /** The evaluator, for the parts that it is made of to call. */
  evaluate(node: SyntaxNode, states: State[], context: Context): Outcome;
  evaluateText(source: string, state: State, context: Context): Outcome;
}

/** What `work` prints. */
export function captured(context: Context, work: (context: Context) => unknown): Stream {
  const output: Stream[] = [];
  work({ ...context, output });
  let text: string | undefined;
  const { budget } = context.inquiry;
  return () => text ??= budget.nested(() => budget.scan(output.map((stream) => budget.scan(stream())).join("")));
}
