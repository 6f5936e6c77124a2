/** The shell's own commands, which change its folder, variables and functions. @module */
import { resolve } from "path";
import { absolute, judgeAccess } from "../paths/access.ts";
import { parseOptions } from "../programs/options.ts";
import { formatted } from "../programs/printing.ts";
import { isKnown, linesOf, UNKNOWN } from "../unknown.ts";
import type { Context } from "./context.ts";
import { contentOf } from "./redirects.ts";
import { assigned, either, movedTo, type Outcome, type State, valueOf } from "./state.ts";

/** Gives `undefined` to be judged like any program. */
type Builtin = (args: string[], state: State, context: Context) => Outcome | undefined;

function enter(typed: string, state: State, { inquiry }: Context, isPhysical = false): Outcome {
  const { disk } = inquiry.fences;
  const bases = /^\.{0,2}(\/|$)/.test(typed) ? [] : valueOf(state, "CDPATH")?.[0]?.split(":") ?? [];
  const candidates = [...bases.map((base) => absolute(state.cwd, base)), state.cwd].map((base) =>
    absolute(base, typed)
  );
  const found = candidates.find((path) => disk.kind(disk.real(path)) === "folder");
  const path = inquiry.budget.scan(found ?? candidates.at(-1)!);
  const moved = movedTo(state, isPhysical ? disk.real(path) : resolve(path));
  // Where the folder is missing, the rest of the command runs in the old one.
  return { ok: [moved], failed: found === undefined ? [state] : [] };
}

const cd: Builtin = (args, state, context) => {
  const { operands: [target], has } = parseOptions(args);
  const typed = target === undefined || target === "-" ? valueOf(state, target ? "OLDPWD" : "HOME")?.[0] : target;
  return enter(typed ?? UNKNOWN, state, context, has("P"));
};

const source: Builtin = ([path = "", ...args], state, context) => {
  const actor = { inquiry: context.inquiry, program: "source", cwd: state.cwd };
  judgeAccess(actor, "read", path);
  const script = contentOf(actor, path, context.input);
  return script
    ? context.evaluateText(script(), args.length ? assigned(state, "@", args) : state, context)
    : either(state);
};

const declare: Builtin = (args, state) => {
  const { operands, has } = parseOptions(args);
  return either(operands.reduce((next, operand) => {
    const [, name, text] = /^(\w+)=(.*)$/s.exec(operand) ?? [];
    return name ? assigned(next, name, has("n") ? valueOf(next, text!) ?? [UNKNOWN] : [text!]) : next;
  }, state));
};

const read: Builtin = (args, state, { input }) => {
  const { operands, values } = parseOptions(args, "a d i n N p t u");
  const lines = linesOf(input).map((line) => line.trim());
  const rows = (lines.length > 0 ? lines : [UNKNOWN]).map((line) => line.split(/\s+/));
  const [array] = values("a");
  if (array) return either(assigned(state, array, ...rows));
  return either((operands.length > 0 ? operands : ["REPLY"]).reduce((next, name, index, names) => {
    const texts = rows.map((row) => row.slice(index, index === names.length - 1 ? undefined : index + 1).join(" "));
    return assigned(next, name, ...[...new Set(texts)].map((text) => [text || UNKNOWN]));
  }, state));
};

const mapfile: Builtin = (args, state, { input }) =>
  either(assigned(state, parseOptions(args, "d n O s u C c").operands[0] ?? "MAPFILE", linesOf(input)));

const alias: Builtin = (args, state, { functions }) => {
  for (const [, name, text] of args.map((arg) => /^([^=]+)=(.*)$/s.exec(arg) ?? [])) {
    if (name) {
      functions.set(name, (rest, at, inner) => inner.evaluateText(`${text} "$@"`, assigned(at, "@", rest), inner));
    }
  }
  return either(state);
};

const shopt: Builtin = (args, state) => {
  const { operands, has } = parseOptions(args);
  return either(operands.reduce((next, name) => assigned(next, `shopt ${name}`, has("s") ? ["on"] : []), state));
};

const leave: Builtin = (_, state, { leaving }) => (leaving.push(state), either());

/** Each builtin that the guard follows. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(Object.entries<Builtin>({
  cd,
  pushd: (args, state, context) => {
    const stack = valueOf(state, "DIRSTACK") ?? [];
    return cd(args.length > 0 ? args : [stack[0] ?? "."], assigned(state, "DIRSTACK", [state.cwd, ...stack]), context);
  },
  popd: (_, state, context) => {
    const [top = ".", ...rest] = valueOf(state, "DIRSTACK") ?? [];
    return enter(top, assigned(state, "DIRSTACK", rest), context);
  },
  source,
  ".": source,
  eval: (args, state, context) => context.evaluateText(args.slice(args[0] === "--" ? 1 : 0).join(" "), state, context),
  trap: (args, state, context) => {
    context.evaluateText(parseOptions(args).operands[0] ?? "", state, context);
    return either(state);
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
    either(args.includes("-f") ? state : args.reduce((next, name) => assigned(next, name, []), state)),
  set: (args, state) => {
    const { operands } = parseOptions(args.map((arg) => arg.replace(/^\+/, "-")), "o", true);
    return either(operands.length > 0 || args.includes("--") ? assigned(state, "@", operands) : state);
  },
  shift: ([count = "1"], state) =>
    either(assigned(state, "@", isKnown(count) ? valueOf(state, "@")?.slice(Number(count)) ?? [UNKNOWN] : [UNKNOWN])),
  printf: ([option, name, ...rest], state) =>
    option === "-v" && name ? either(assigned(state, name, [formatted(rest)])) : undefined,
  exit: () => either(),
  break: leave,
  continue: leave,
}));
