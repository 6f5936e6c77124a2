/**
 * Walks a command's tree as the shell would, with no effect but objections. It takes every branch, since which one runs
 * is known only later.
 * @module
 */
import {
  type AndOr,
  type For,
  type If,
  parse,
  type ParsedScript,
  type Pipeline,
  type Select,
  type SyntaxNode,
} from "unbash";
import { judgeCompound } from "../command_rules.ts";
import type { Inquiry } from "../inquiry.ts";
import { PastLimit } from "../limits.ts";
import { UNKNOWN, UNKNOWN_STREAM } from "../unknown.ts";
import { captured, type Context } from "./context.ts";
import { plainCommands } from "./plain.ts";
import { redirected } from "./redirects.ts";
import { evaluateCommand } from "./simple_command.ts";
import { anyOf, assigned, either, endings, forEachValue, joined, type Outcome, type State, valueOf } from "./state.ts";
import { Expander } from "./words.ts";

/** Code that seems out of reach is judged all the same. */
const orElse = (states: State[], others: State[]): State[] => states.length > 0 ? states : others;

function sequence(nodes: readonly SyntaxNode[], states: State[], context: Context): Outcome {
  let [outcome, current] = [either(...states), states];
  for (const node of nodes) {
    outcome = evaluate(node, current, context);
    current = orElse(endings(outcome), current);
  }
  return outcome;
}

function andOr(node: AndOr, states: State[], context: Context): Outcome {
  let outcome = evaluate(node.commands[0]!, states, context);
  for (const [index, command] of node.commands.slice(1).entries()) {
    const isAnd = node.operators[index] === "&&";
    const entering = isAnd ? outcome.ok : outcome.failed;
    // What a fallback prints stands in for the first command's output, and does not follow it.
    const inner = isAnd || context.output.length === 0 ? context : { ...context, output: [] };
    const next = evaluate(command, orElse(entering, orElse(endings(outcome), states)), inner);
    if (entering.length > 0) outcome = anyOf([next, isAnd ? { ...outcome, ok: [] } : { ...outcome, failed: [] }]);
  }
  return outcome;
}

function pipeline(node: Pipeline, states: State[], context: Context): Outcome {
  if (node.commands.length === 1) {
    const outcome = evaluate(node.commands[0]!, states, context);
    return node.prefixes.some(({ type }) => type === "Negation") ? either(...endings(outcome)) : outcome;
  }
  const stages: string[][][] = [];
  let last = either();
  context.output.push(node.commands.reduce((input, command) => {
    const commands: string[][] = [];
    stages.push(commands);
    return captured({ ...context, input, commands }, (inner) => last = evaluate(command, states, inner));
  }, context.input));
  for (const end of [0, -1]) {
    judgeCompound(context.inquiry, () => stages.map((commands) => commands.at(end)?.join(" ") ?? "").join(" | "));
  }
  // zsh runs the last stage in the shell itself.
  return either(...joined(states, endings(last)));
}

function conditional(node: If, states: State[], context: Context): Outcome {
  const outcomes: Outcome[] = [];
  let current = states;
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = evaluate(clause, current, { ...context, output: [] });
    outcomes.push(evaluate(then, orElse(tested.ok, current), context));
    current = orElse(tested.failed, current);
  }
  return anyOf([...outcomes, node.else ? evaluate(node.else, current, context) : either(...current)]);
}

/** One turn of a loop. The states in which it breaks or continues are also added to `left`. */
function turn(nodes: SyntaxNode[], states: State[], context: Context, left: State[] = []): State[] {
  const leaving: State[] = [];
  const ends = endings(sequence(nodes, states, { ...context, leaving }));
  left.push(...joined(leaving));
  return orElse(joined(ends, leaving), states);
}

function forLoop(node: For | Select, state: State, context: Context): Outcome {
  const expander = new Expander(state, context);
  const items = node.wordlist?.flatMap((word) => expander.fields(word)) ?? valueOf(state, "@") ?? [];
  let states = [expander.state];
  const left: State[] = [];
  for (const item of items.length > 0 ? items : [UNKNOWN]) {
    const entering = states.map((one) => assigned(one, node.name.value, [item]));
    states = turn([node.body], entering, context, left);
  }
  return either(...joined(states, left));
}

/** Two turns show what the first leaves for the next. */
function repeated(nodes: SyntaxNode[], states: State[], context: Context): Outcome {
  const once = turn(nodes, states, context);
  const isSettled = once.every((state) => states.includes(state));
  return either(...joined(states, once, isSettled ? [] : turn(nodes, once, { ...context, output: [] })));
}

function script(node: ParsedScript, states: State[], context: Context): Outcome {
  const outcome = sequence(node.commands, states, context);
  if (!node.errors?.length) return outcome;
  if (node.errors.some(({ message }) => /nest|depth/i.test(message))) throw new PastLimit("levels");
  // Another shell may run what Bash cannot parse.
  for (const state of states) evaluateRoughly(context.source.slice(node.pos, node.end), state, context);
  return outcome;
}

function evaluate(node: SyntaxNode, states: State[], context: Context): Outcome {
  const { inquiry } = context;
  const each = (work: (state: State) => Outcome): Outcome => anyOf(states.map((state) => forEachValue(state, work)));
  const judgeInside = (...parts: (SyntaxNode | undefined)[]): Outcome =>
    each((state) => {
      for (const part of parts) if (part) new Expander(state, context).substitutions(part);
      return either(state);
    });
  inquiry.budget.spend(states.length * (1 + ((states[0]?.variables.size ?? 0) >> 6)));
  switch (node.type) {
    case "Command":
      return each((state) => evaluateCommand(node, state, context));
    case "Statement": {
      judgeCompound(inquiry, () => context.source.slice(node.command.pos, node.command.end));
      const outcome = evaluate(node.command, states, context);
      return node.background ? either(...states) : outcome;
    }
    case "Script":
      return inquiry.budget.nested(() => script(node, states, context));
    case "CompoundList":
      return inquiry.budget.nested(() => sequence(node.commands, states, context));
    case "BraceGroup":
      return evaluate(node.body, states, context);
    case "Subshell":
    case "Coproc":
      evaluate(node.body, states, context);
      return either(...states);
    case "AndOr":
      return andOr(node, states, context);
    case "Pipeline":
      return pipeline(node, states, context);
    case "If":
      return conditional(node, states, context);
    case "For":
    case "Select":
      return each((state) => forLoop(node, state, context));
    case "While":
      return repeated([node.clause, node.body], states, context);
    case "ArithmeticFor":
      judgeInside(node.initialize, node.test, node.update);
      return repeated([node.body], states, context);
    case "Case":
      judgeInside(node.word, ...node.items.flatMap(({ pattern }) => pattern));
      return anyOf([either(...states), ...node.items.map(({ body }) => evaluate(body, states, context))]);
    case "Redirected":
      return each((state) =>
        redirected(
          node.redirects,
          new Expander(state, context),
          "shell",
          (inner) => evaluate(node.command, [state], inner),
        )
      );
    case "Function": {
      const call = (args: string[], state: State, caller: Context): Outcome => {
        const ends = endings(evaluate(node.body, [assigned(state, "@", args)], { ...caller, source: context.source }));
        return either(...ends.map((end) => assigned(end, "@", ...state.variables.get("@")!)));
      };
      // It may be called in ways that cannot be followed.
      for (const state of states) call([], state, { ...context, output: [] });
      context.functions.set(node.name.value, call);
      return either(...states);
    }
    default:
      return judgeInside(node);
  }
}

function evaluateText(source: string, state: State, context: Context): Outcome {
  context.inquiry.budget.scan(source);
  return evaluate(parse(source), [state], { ...context, source });
}

/** Judges text that is not valid Bash as bare words, with a new command after each operator or bracket. */
function evaluateRoughly(source: string, state: State, context: Context): void {
  const pieces = source.replace(/['"]/g, "").split(/[\n;&|(){}`]+/).map((piece) => piece.replaceAll("<<", " "));
  let states = [state];
  for (const piece of pieces) {
    const { commands } = parse(
      context.inquiry.budget.scan(piece.replace(/^\s*(if|then|else|elif|do|while|until)\s/, "")),
    );
    states = orElse(endings(sequence(commands, states, { ...context, source: piece, output: [] })), states);
  }
}

/** Judges a whole command that starts in `cwd`. One in another language than Bash's is read roughly. */
export function judgeShell(inquiry: Inquiry, source: string, cwd: string, isBash: boolean): void {
  const { policy, variables } = inquiry.setting;
  const known = { ...variables, ...policy.env, HOME: policy.userHome, PWD: cwd, IFS: " \t\n" };
  const entries = Object.entries(known).map(([name, text]): [string, string[][]] => [name, [[text]]]);
  const state = { cwd, variables: new Map([...entries, ["@", [[]]]]) };
  const tree = parse(inquiry.budget.scan(source));
  const context: Context = {
    inquiry,
    source,
    input: UNKNOWN_STREAM,
    output: [],
    commands: [],
    functions: new Map(),
    leaving: [],
    active: [],
    plainCommands: inquiry.setting.canAsk ? new Set() : plainCommands(tree, source),
    evaluate,
    evaluateText,
  };
  if (isBash) evaluate(tree, [state], context);
  else evaluateRoughly(source.replaceAll("\\", "/"), state, context);
}
