/**
 * Walks a command's syntax tree as the shell would, but runs nothing and only raises objections. It follows every
 * branch, because it cannot know which one will run.
 * @module
 */
import { parse } from "unbash";
import type { AndOr, For, If, ParsedScript, Pipeline, Select, SyntaxNode, Word } from "unbash";
import type { CallCheck } from "../call_check.ts";
import { judgeCompound } from "../command_rules.ts";
import { LimitExceeded } from "../limits.ts";
import { UNKNOWN, UNKNOWN_STREAM } from "../unknown.ts";
import { captureOutput, type ShellContext } from "./context.ts";
import { plainCommands } from "./plain_commands.ts";
import { withRedirects } from "./redirects.ts";
import { evaluateCommand } from "./simple_command.ts";
import { anyOf, eitherStatus, endStates, forEachValue, mergeStates, valueOf, withVariable } from "./state.ts";
import type { Outcome, ShellState } from "./state.ts";
import { WordExpander } from "./words.ts";

/** Falls back to other states when there are none, so that code that looks unreachable is still judged. */
const orElse = (states: ShellState[], others: ShellState[]): ShellState[] => states.length > 0 ? states : others;

function sequence(nodes: readonly SyntaxNode[], states: ShellState[], context: ShellContext): Outcome {
  let [outcome, current] = [eitherStatus(...states), states];
  for (const node of nodes) {
    outcome = evaluate(node, current, context);
    current = orElse(endStates(outcome), current);
  }
  return outcome;
}

function andOr(node: AndOr, states: ShellState[], context: ShellContext): Outcome {
  let outcome = evaluate(node.commands[0]!, states, context);
  for (const [index, command] of node.commands.slice(1).entries()) {
    const isAnd = node.operators[index] === "&&";
    const entering = isAnd ? outcome.ok : outcome.failed;
    // The output of the command after `||` would replace the earlier output and not follow it, so it is dropped.
    const inner = isAnd || context.output.length === 0 ? context : { ...context, output: [] };
    const next = evaluate(command, orElse(entering, orElse(endStates(outcome), states)), inner);
    if (entering.length > 0) outcome = anyOf([next, isAnd ? { ...outcome, ok: [] } : { ...outcome, failed: [] }]);
  }
  return outcome;
}

function pipeline(node: Pipeline, states: ShellState[], context: ShellContext): Outcome {
  if (node.commands.length === 1) {
    const outcome = evaluate(node.commands[0]!, states, context);
    return node.prefixes.some(({ type }) => type === "Negation") ? eitherStatus(...endStates(outcome)) : outcome;
  }
  const stages: string[][][] = [];
  let last = eitherStatus();
  context.output.push(node.commands.reduce((input, command) => {
    const commands: string[][] = [];
    stages.push(commands);
    return captureOutput({ ...context, input, commands }, (inner) => last = evaluate(command, states, inner));
  }, context.input));
  for (const end of [0, -1]) {
    judgeCompound(context.check, () => stages.map((commands) => commands.at(end)?.join(" ") ?? "").join(" | "));
  }
  // zsh runs the last stage in the shell itself.
  return eitherStatus(...mergeStates(states, endStates(last)));
}

function conditional(node: If, states: ShellState[], context: ShellContext): Outcome {
  const outcomes: Outcome[] = [];
  let current = states;
  for (const { clause, then } of [node, ...node.elif]) {
    const tested = evaluate(clause, current, { ...context, output: [] });
    outcomes.push(evaluate(then, orElse(tested.ok, current), context));
    current = orElse(tested.failed, current);
  }
  return anyOf([...outcomes, node.else ? evaluate(node.else, current, context) : eitherStatus(...current)]);
}

/** Evaluates one iteration of a loop. The states in which it breaks or continues are also added to `left`. */
function iterate(
  nodes: SyntaxNode[],
  states: ShellState[],
  context: ShellContext,
  left: ShellState[] = [],
): ShellState[] {
  const loopExits: ShellState[] = [];
  const ends = endStates(sequence(nodes, states, { ...context, loopExits }));
  left.push(...mergeStates(loopExits));
  return orElse(mergeStates(ends, loopExits), states);
}

function forLoop(node: For | Select, state: ShellState, context: ShellContext): Outcome {
  const expander = new WordExpander(state, context);
  const items = node.wordlist?.flatMap((word) => expander.fields(word)) ?? valueOf(state, "@") ?? [];
  let states = [expander.state];
  const left: ShellState[] = [];
  for (const item of items.length > 0 ? items : [UNKNOWN]) {
    const entering = states.map((one) => withVariable(one, node.name.value, [item]));
    states = iterate([node.body], entering, context, left);
  }
  return eitherStatus(...mergeStates(states, left));
}

/** Evaluates a loop's body twice, so that the second iteration sees the variables and folder that the first one set. */
function iterateTwice(nodes: SyntaxNode[], states: ShellState[], context: ShellContext): Outcome {
  const once = iterate(nodes, states, context);
  const isUnchanged = once.every((state) => states.includes(state));
  const twice = isUnchanged ? [] : iterate(nodes, once, { ...context, output: [] });
  return eitherStatus(...mergeStates(states, once, twice));
}

function script(node: ParsedScript, states: ShellState[], context: ShellContext): Outcome {
  const outcome = sequence(node.commands, states, context);
  if (!node.errors?.length) return outcome;
  if (node.errors.some(({ message }) => /nest|depth/i.test(message))) throw new LimitExceeded("levels");
  // Another shell may run what Bash cannot parse.
  for (const state of states) evaluateAsWords(context.source.slice(node.pos, node.end), state, context);
  return outcome;
}

function evaluate(node: SyntaxNode, states: ShellState[], context: ShellContext): Outcome {
  const { check } = context;
  const each = (work: (state: ShellState) => Outcome): Outcome =>
    anyOf(states.map((state) => forEachValue(state, work)));
  const judgeInside = (...parts: (SyntaxNode | undefined)[]): Outcome =>
    each((state) => {
      for (const part of parts) if (part) new WordExpander(state, context).substitutions(part);
      return eitherStatus(state);
    });
  check.budget.spend(states.length * (1 + ((states[0]?.variables.size ?? 0) >> 6)));
  switch (node.type) {
    case "Command":
      return each((state) => evaluateCommand(node, state, context));
    case "Statement": {
      judgeCompound(check, () => context.source.slice(node.command.pos, node.command.end));
      const outcome = evaluate(node.command, states, context);
      return node.background ? eitherStatus(...states) : outcome;
    }
    case "Script":
      return check.budget.nested(() => script(node, states, context));
    case "CompoundList":
      return check.budget.nested(() => sequence(node.commands, states, context));
    case "BraceGroup":
      return evaluate(node.body, states, context);
    case "Subshell":
    case "Coproc":
      evaluate(node.body, states, context);
      return eitherStatus(...states);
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
      return iterateTwice([node.clause, node.body], states, context);
    case "ArithmeticFor":
      judgeInside(node.initialize, node.test, node.update);
      return iterateTwice([node.body], states, context);
    case "Case":
      judgeInside(node.word, ...node.items.flatMap(({ pattern }) => pattern));
      return anyOf([eitherStatus(...states), ...node.items.map(({ body }) => evaluate(body, states, context))]);
    case "Redirected":
      return each((state) => {
        const expander = new WordExpander(state, context);
        return withRedirects(node.redirects, expander, "shell", (inner) => evaluate(node.command, [state], inner));
      });
    case "Function": {
      const call = (args: string[], state: ShellState, caller: ShellContext): Outcome => {
        const inner = { ...caller, source: context.source };
        const ends = endStates(evaluate(node.body, [withVariable(state, "@", args)], inner));
        return eitherStatus(...ends.map((end) => withVariable(end, "@", ...state.variables.get("@")!)));
      };
      // The body is also judged here, because the function may be called in a way that the guard cannot follow.
      for (const state of states) call([], state, { ...context, output: [] });
      context.functions.set(node.name.value, call);
      return eitherStatus(...states);
    }
    default:
      return judgeInside(node);
  }
}

function evaluateText(source: string, state: ShellState, context: ShellContext): Outcome {
  context.check.budget.scan(source);
  return evaluate(parse(source), [state], { ...context, source });
}

/** Judges text that is not valid Bash as bare words, with a new command after each operator or bracket. */
function evaluateAsWords(source: string, state: ShellState, context: ShellContext): void {
  const pieces = source.replace(/['"]/g, "").split(/[\n;&|(){}`]+/).map((piece) => piece.replaceAll("<<", " "));
  let states = [state];
  for (const piece of pieces) {
    const text = piece.replace(/^\s*(if|then|else|elif|do|while|until)\s/, "");
    const { commands } = parse(context.check.budget.scan(text));
    states = orElse(endStates(sequence(commands, states, { ...context, source: piece, output: [] })), states);
  }
}

/** Judges a whole command that starts in `cwd`. A command that is not in Bash's syntax is judged as bare words. */
export function judgeShell(check: CallCheck, source: string, cwd: string, isBash: boolean): void {
  const { policy, variables } = check.config;
  const known = { ...variables, ...policy.env, HOME: policy.userHome, PWD: cwd, IFS: " \t\n" };
  const entries = Object.entries(known).map(([name, text]): [string, string[][]] => [name, [[text]]]);
  const state = { cwd, variables: new Map([...entries, ["@", [[]]]]) };
  const tree = parse(check.budget.scan(source));
  const context: ShellContext = {
    check,
    source,
    input: UNKNOWN_STREAM,
    output: [],
    commands: [],
    functions: new Map(),
    loopExits: [],
    runningFunctions: [],
    plainCommands: check.config.canAsk ? new Set() : plainCommands(tree, source),
    evaluate,
    evaluateText,
  };
  const prefix = check.config.advice?.askPrefix;
  check.isShell = true;
  check.hasAskPrefix = [...context.plainCommands].some(({ name, suffix }) =>
    prefix?.every((word, index) => word === ([name, ...suffix][index] as Word | undefined)?.text)
  );
  if (isBash) evaluate(tree, [state], context);
  else evaluateAsWords(source.replaceAll("\\", "/"), state, context);
}
