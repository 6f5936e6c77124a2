/** Programs that print names or text, which a later part of a command may use as a path or run. @module */
import { basename, dirname } from "path";
import { requireLength } from "../limits.ts";
import { realPathOf } from "../paths/access.ts";
import { childPath } from "../paths/disk_view.ts";
import { type Stream, UNKNOWN } from "../unknown.ts";
import type { Invocation, ProgramModels } from "./invocation.ts";
import { orCwd, parseOptions } from "./options.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\" };

/** Decodes backslash escapes. A NUL becomes a newline, which the guard also treats as a separator of names. */
export function decodeEscapes(text: string): string {
  return text.replace(/\\(?:x([\da-f]{1,2})|u([\da-f]{4})|(0?[0-7]{1,3})|([^]))/gi, (all, hex, wide, octal, letter) => {
    if (letter !== undefined) return ESCAPES[letter] ?? all;
    return String.fromCharCode((octal ? parseInt(octal, 8) : parseInt(hex ?? wide, 16)) || 10);
  });
}

/** What `printf` prints. */
export function printfOutput(args: string[]): string {
  const [format = "", ...values] = args.slice(args[0] === "--" ? 1 : 0);
  let [text, used] = ["", 0];
  for (let before = -1; used > before && (before < 0 || used < values.length);) {
    before = used;
    text = requireLength(
      text + decodeEscapes(format).replace(/%[-+ #\d.]{0,12}([a-zA-Z%])/g, (_, kind) => {
        const value = kind === "%" ? "%" : values[used++] ?? "";
        return kind === "b" ? decodeEscapes(value) : value;
      }),
    );
  }
  return text;
}

export function streamOfLines(lines: () => string[]): Stream {
  return () => lines().map((line) => `${line}\n`).join("");
}

function eachOperand(change: (operand: string, call: Invocation) => string): (call: Invocation) => Stream {
  return (call) => streamOfLines(() => parseOptions(call.args).operands.map((operand) => change(operand, call)));
}

function ls(call: Invocation): Stream {
  const { operands, has } = parseOptions(call.args, "I ignore w");
  const { disk } = call.check;
  return streamOfLines(() =>
    orCwd(operands).flatMap((operand) => {
      const real = realPathOf(call, operand);
      if (has("d") || disk.kind(real) !== "folder") return [operand];
      if (disk.isUnreadable(real)) return [UNKNOWN];
      return [...disk.list(real).keys()].filter((name) => has("a A all almost-all") || !name.startsWith("."));
    })
  );
}

/** Programs that read no file's contents, and whose output can be predicted. */
export const PRINTERS: ProgramModels = {
  "echo print": ({ args }) => {
    const first = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
    const options = args.slice(0, first < 0 ? undefined : first).join("");
    const text = first < 0 ? "" : args.slice(first).join(" ");
    return () => (options.includes("e") ? decodeEscapes(text) : text) + (options.includes("n") ? "" : "\n");
  },
  printf: ({ args }) => () => printfOutput(args),
  yes: ({ args }) => streamOfLines(() => [args.join(" ") || "y"]),
  pwd: ({ cwd }) => streamOfLines(() => [cwd]),
  "ls dir": ls,
  which: eachOperand((name) => name),
  basename: ({ args }) => streamOfLines(() => [basename(args[0] ?? "", args[1])]),
  dirname: eachOperand((path) => dirname(path)),
  "realpath readlink": eachOperand((path, call) => realPathOf(call, path)),
  mktemp(call): Stream {
    const { operands: [template], values, has } = parseOptions(call.args, "p suffix");
    const folder = values("p tmpdir")[0] ?? (template && !has("t tmpdir") ? "." : "/tmp");
    const typed = template?.startsWith("/") ? template : childPath(folder, template ?? "tmp.XXXXXXXXXX");
    const path = realPathOf(call, typed);
    call.use("write", path);
    if (has("d directory")) call.check.disk.make(path);
    return streamOfLines(() => [path]);
  },
};
