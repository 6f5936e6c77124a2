/** Runs one list of arguments: as a function, a builtin or a program. @module */
import { basename, resolve } from "path";
import { judgeCommand } from "../command_rules.ts";
import { absolute, judgeAccess, realOf } from "../paths/access.ts";
import type { Invocation, Launch } from "../programs/invocation.ts";
import { programNamed } from "../programs/mod.ts";
import { isKnown, type Stream, UNKNOWN, UNKNOWN_STREAM } from "../unknown.ts";
import { BUILTINS } from "./builtins.ts";
import { captured, type Context } from "./context.ts";
import { contentOf } from "./redirects.ts";
import { anyOf, assigned, either, movedTo, type Outcome, type State, valueOf } from "./state.ts";

function invocation([typed, ...args]: string[], program: string, state: State, context: Context): Invocation {
  const { inquiry, input } = context;
  const launched = (launch: Launch, work: (state: State, context: Context) => unknown): Stream => {
    const moved = launch.cwd === undefined ? state : movedTo(state, resolve(absolute(state.cwd, launch.cwd)));
    const start = Object.entries(launch.variables ?? {})
      .reduce((next, [name, value]) => assigned(next, name, [value].flat()), moved);
    return captured({ ...context, input: launch.input ?? input }, (inner) => work(start, inner));
  };
  const call: Invocation = {
    inquiry,
    program,
    typed: typed!,
    args,
    input,
    cwd: state.cwd,
    variable: (name) => valueOf(state, name)?.[0],
    use: (use, paths, reach) => [paths].flat().forEach((path) => judgeAccess(call, use, path, reach)),
    content: (path) => contentOf(call, path, input),
    in: (folder) => invocation([typed!, ...args], program, movedTo(state, realOf(call, folder)), context),
    amountsTo: (argv) => judgeCommand(inquiry, argv, context.plain),
    run: (argv, launch = {}) => launched(launch, (start, inner) => argv.length > 0 && invoke(argv, start, inner)),
    shell: (script, launch = {}) => launched(launch, (start, inner) => inner.evaluateText(script, start, inner)),
  };
  return call;
}

function runProgram(argv: string[], state: State, context: Context): void {
  const [typed, ...args] = argv as [string, ...string[]];
  const call = invocation(argv, basename(typed), state, context);
  if (typed.includes("/")) {
    call.use("read", typed);
    const script = call.content(typed);
    if (script) call.shell(script(), { variables: { "@": args } });
    // A link to a program is that program.
    const real = realOf(call, typed);
    if (basename(real) !== call.program && isKnown(real)) {
      invoke([basename(real), ...args], state, { ...context, output: [], commands: [] });
    }
  }
  // What is unknown may be empty, or a wrapper.
  if (!isKnown(typed)) call.run([typed.replaceAll(UNKNOWN, ""), ...args].slice(typed === UNKNOWN ? 1 : 0));
  context.output.push(programNamed(call.program, context.inquiry.setting)(call) ?? UNKNOWN_STREAM);
}

/** Judges a command, given as its arguments, and gives the states that it leaves the shell in. */
export function invoke(argv: string[], state: State, context: Context): Outcome {
  return context.inquiry.budget.nested(() => {
    const [name, ...args] = argv as [string, ...string[]];
    context.inquiry.budget.spend(args.length >> 2);
    if (isKnown(name)) context.commands.push([basename(name), ...args]);
    if ((name === "builtin" || name === "command") && BUILTINS.has(args[0] ?? "")) return invoke(args, state, context);
    // A function may be out of scope by now, so its name is judged as a program's too.
    const defined = context.active.includes(name) ? undefined : context.functions.get(name);
    const called = defined?.(args, state, { ...context, active: [...context.active, name] });
    const builtin = BUILTINS.get(name)?.(args, state, context);
    if (!builtin) runProgram(argv, state, called ? { ...context, output: [] } : context);
    // Last, so that a refusal names the plainest form of the command, which is the innermost.
    judgeCommand(context.inquiry, argv, context.plain);
    return anyOf([builtin ?? either(state), ...called ? [called] : []]);
  });
}
