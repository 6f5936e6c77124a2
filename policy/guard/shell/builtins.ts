/** Shell builtins that change the working directory, variables or functions. @module */
import { resolve } from "path";
import { joinToCwd, judgeAccess } from "../paths/access.ts";
import { judgeOpaqueProgram } from "../running_sandbox.ts";
import { parseOptions } from "../programs/options.ts";
import { printfOutput } from "../programs/printers.ts";
import { isKnown, streamLines, UNKNOWN } from "../unknown.ts";
import type { ShellContext } from "./context.ts";
import { contentOf } from "./redirects.ts";
import { eitherStatus, type Outcome, type ShellState, valueOf, withCwd, withVariable } from "./state.ts";

/** A builtin returns `undefined` to be judged as an ordinary program. */
type Builtin = (args: string[], state: ShellState, context: ShellContext) => Outcome | undefined;

function changeFolder(typed: string, state: ShellState, { check }: ShellContext, isPhysical = false): Outcome {
  const { disk } = check;
  const bases = /^\.{0,2}(\/|$)/.test(typed) ? [] : valueOf(state, "CDPATH")?.[0]?.split(":") ?? [];
  const candidates = [...bases.map((base) => joinToCwd(state.cwd, base)), state.cwd].map((base) =>
    joinToCwd(base, typed)
  );
  const found = candidates.find((path) => disk.kind(disk.real(path)) === "folder");
  const path = check.budget.scan(found ?? candidates.at(-1)!);
  const moved = withCwd(state, isPhysical ? disk.real(path) : resolve(path));
  // If the folder is missing, `cd` may fail, and the rest of the command then runs in the old folder.
  return { ok: [moved], failed: found === undefined ? [state] : [] };
}

const cd: Builtin = (args, state, context) => {
  const { operands: [target], has } = parseOptions(args);
  const typed = target === undefined || target === "-" ? valueOf(state, target ? "OLDPWD" : "HOME")?.[0] : target;
  return changeFolder(typed ?? UNKNOWN, state, context, has("P"));
};

const source: Builtin = ([path = "", ...args], state, context) => {
  const accessor = { check: context.check, program: "source", cwd: state.cwd };
  judgeAccess(accessor, "read", path);
  judgeOpaqueProgram(context.check, "source");
  const script = contentOf(accessor, path, context.input);
  return script
    ? context.evaluateText(script(), args.length ? withVariable(state, "@", args) : state, context)
    : eitherStatus(state);
};

const declare: Builtin = (args, state) => {
  const { operands, has } = parseOptions(args);
  return eitherStatus(operands.reduce((next, operand) => {
    const [, name, text] = /^(\w+)=(.*)$/s.exec(operand) ?? [];
    return name ? withVariable(next, name, has("n") ? valueOf(next, text!) ?? [UNKNOWN] : [text!]) : next;
  }, state));
};

const read: Builtin = (args, state, { input }) => {
  const { operands, values } = parseOptions(args, "a d i n N p t u");
  const lines = streamLines(input).map((line) => line.trim());
  const rows = (lines.length > 0 ? lines : [UNKNOWN]).map((line) => line.split(/\s+/));
  const [array] = values("a");
  if (array) return eitherStatus(withVariable(state, array, ...rows));
  return eitherStatus((operands.length > 0 ? operands : ["REPLY"]).reduce((next, name, index, names) => {
    const texts = rows.map((row) => row.slice(index, index === names.length - 1 ? undefined : index + 1).join(" "));
    return withVariable(next, name, ...[...new Set(texts)].map((text) => [text || UNKNOWN]));
  }, state));
};

const mapfile: Builtin = (args, state, { input }) =>
  eitherStatus(withVariable(state, parseOptions(args, "d n O s u C c").operands[0] ?? "MAPFILE", streamLines(input)));

const alias: Builtin = (args, state, { functions }) => {
  for (const [, name, text] of args.map((arg) => /^([^=]+)=(.*)$/s.exec(arg) ?? [])) {
    if (name) {
      functions.set(name, (rest, at, inner) => inner.evaluateText(`${text} "$@"`, withVariable(at, "@", rest), inner));
    }
  }
  return eitherStatus(state);
};

const shopt: Builtin = (args, state) => {
  const { operands, has } = parseOptions(args);
  const value = has("s") ? ["on"] : [];
  return eitherStatus(operands.reduce((next, name) => withVariable(next, `shopt ${name}`, value), state));
};

const exitLoop: Builtin = (_, state, { loopExits }) => (loopExits.push(state), eitherStatus());

/** The builtins that the guard models. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(Object.entries<Builtin>({
  cd,
  pushd: (args, state, context) => {
    const stack = valueOf(state, "DIRSTACK") ?? [];
    const pushed = withVariable(state, "DIRSTACK", [state.cwd, ...stack]);
    return cd(args.length > 0 ? args : [stack[0] ?? "."], pushed, context);
  },
  popd: (_, state, context) => {
    const [top = ".", ...rest] = valueOf(state, "DIRSTACK") ?? [];
    return changeFolder(top, withVariable(state, "DIRSTACK", rest), context);
  },
  source,
  ".": source,
  eval: (args, state, context) => context.evaluateText(args.slice(args[0] === "--" ? 1 : 0).join(" "), state, context),
  trap: (args, state, context) => {
    context.evaluateText(parseOptions(args).operands[0] ?? "", state, context);
    return eitherStatus(state);
  },
  export: declare,
  declare,
  typeset: declare,
  local: declare,
  readonly: declare,
  read,
  mapfile,
  readarray: mapfile,
  alias,
  shopt,
  hash: ([option, path, name], state, context) => alias(option === "-p" ? [`${name}=${path}`] : [], state, context),
  unset: (args, state) =>
    eitherStatus(args.includes("-f") ? state : args.reduce((next, name) => withVariable(next, name, []), state)),
  set: (args, state) => {
    const { operands } = parseOptions(args.map((arg) => arg.replace(/^\+/, "-")), "o", true);
    return eitherStatus(operands.length > 0 || args.includes("--") ? withVariable(state, "@", operands) : state);
  },
  shift: ([count = "1"], state) =>
    eitherStatus(
      withVariable(state, "@", isKnown(count) ? valueOf(state, "@")?.slice(Number(count)) ?? [UNKNOWN] : [UNKNOWN]),
    ),
  printf: ([option, name, ...rest], state) =>
    option === "-v" && name ? eitherStatus(withVariable(state, name, [printfOutput(rest)])) : undefined,
  exit: () => eitherStatus(),
  break: exitLoop,
  continue: exitLoop,
}));
