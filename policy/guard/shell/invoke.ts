/** Judges one expanded command, as a function, a builtin or a program. @module */
import { basename, resolve } from "path";
import { noteRequest } from "../approval.ts";
import { judgeCommand } from "../command_rules.ts";
import { joinToCwd, judgeAccess, realPathOf } from "../paths/access.ts";
import type { Invocation, LaunchOptions } from "../programs/invocation.ts";
import { isTransparent, modelOf } from "../programs/mod.ts";
import { judgeOpaqueProgram, noteNetworkUse } from "../running_sandbox.ts";
import { isKnown, type Stream, UNKNOWN, UNKNOWN_STREAM } from "../unknown.ts";
import { BUILTINS } from "./builtins.ts";
import { captureOutput, type ShellContext } from "./context.ts";
import { contentOf } from "./redirects.ts";
import { anyOf, eitherStatus, type Outcome, type ShellState, valueOf, withCwd, withVariable } from "./state.ts";

function invocation(args: string[], program: string, state: ShellState, context: ShellContext): Invocation {
  const { check, input } = context;
  const launched = (launch: LaunchOptions, work: (state: ShellState, context: ShellContext) => unknown): Stream => {
    const moved = launch.cwd === undefined ? state : withCwd(state, resolve(joinToCwd(state.cwd, launch.cwd)));
    const start = Object.entries(launch.variables ?? {})
      .reduce((next, [name, value]) => withVariable(next, name, [value].flat()), moved);
    return captureOutput({ ...context, input: launch.input ?? input }, (inner) => work(start, inner));
  };
  const call: Invocation = {
    check,
    program,
    args,
    input,
    cwd: state.cwd,
    variable: (name) => valueOf(state, name)?.[0],
    use: (use, paths, scanOptions) => [paths].flat().forEach((path) => judgeAccess(call, use, path, scanOptions)),
    content: (path) => contentOf(call, path, input),
    in: (folder) => invocation(args, program, withCwd(state, realPathOf(call, folder)), context),
    treatAs: (argv) => judgeCommand(check, argv, context.plainWords),
    run: (argv, launch = {}) => launched(launch, (start, inner) => argv.length > 0 && invoke(argv, start, inner)),
    shell: (script, launch = {}) => launched(launch, (start, inner) => inner.evaluateText(script, start, inner)),
  };
  return call;
}

function runProgram(argv: string[], state: ShellState, context: ShellContext): void {
  const [typed, ...args] = argv as [string, ...string[]];
  const call = invocation(args, basename(typed), state, context);
  noteNetworkUse(call);
  noteRequest(call);
  if (typed.includes("/")) {
    call.use("read", typed);
    const script = call.content(typed);
    if (script) call.shell(script(), { variables: { "@": args } });
    // A link to a program is also judged under its target's name.
    const real = realPathOf(call, typed);
    if (basename(real) !== call.program && isKnown(real)) {
      invoke([basename(real), ...args], state, { ...context, output: [], commands: [] });
    }
  }
  // An unknown program name may be empty or a wrapper, so the rest of the command is judged without it.
  if (!isKnown(typed)) call.run([typed.replaceAll(UNKNOWN, ""), ...args].slice(typed === UNKNOWN ? 1 : 0));
  context.output.push(modelOf(call.program, context.check.config)(call) ?? UNKNOWN_STREAM);
  if (context.check.config.sandbox?.state === "behind" && !isTransparent(typed)) {
    judgeOpaqueProgram(context.check, call.program);
  }
}

/** Judges a command, given as its arguments, and returns the states that it may leave the shell in. */
export function invoke(argv: string[], state: ShellState, context: ShellContext): Outcome {
  return context.check.budget.nested(() => {
    const [name, ...args] = argv as [string, ...string[]];
    context.check.budget.spend(args.length >> 2);
    if (isKnown(name)) context.commands.push([basename(name), ...args]);
    if ((name === "builtin" || name === "command") && BUILTINS.has(args[0] ?? "")) return invoke(args, state, context);
    // A function may be out of scope by now, so its name is judged as a program's too.
    const defined = context.runningFunctions.includes(name) ? undefined : context.functions.get(name);
    const called = defined?.(args, state, { ...context, runningFunctions: [...context.runningFunctions, name] });
    const builtin = BUILTINS.get(name)?.(args, state, context);
    if (!builtin) runProgram(argv, state, called ? { ...context, output: [] } : context);
    // Rules are matched last, so that a refusal quotes the innermost command and not its wrapper.
    judgeCommand(context.check, argv, context.plainWords);
    return anyOf([builtin ?? eitherStatus(state), ...called ? [called] : []]);
  });
}
