/**
 * Programs that create and extract archives. An archive's contents are unknown, so extraction is judged by the names on
 * the command line.
 * @module
 */
import { streamLines } from "../unknown.ts";
import { streamOfFiles } from "./filters.ts";
import type { Invocation, ProgramModels } from "./invocation.ts";
import { isListed, orCwd, parseOptions } from "./options.ts";

const TAR_VALUED = "f file C directory T files-from X exclude-from exclude I use-compress-program to-command b " +
  "add-file transform strip-components owner group mode newer N";

/** Rewrites the old style, `tar cfz a.tar`, with dashes. Its letters take their values in order. */
function withDashes([first = "", ...rest]: string[]): string[] {
  if (!/^[a-zA-Z]{1,16}$/.test(first)) return [first, ...rest];
  return [
    ...[...first].flatMap((letter) => [`-${letter}`, ...isListed(letter, TAR_VALUED) ? rest.splice(0, 1) : []]),
    ...rest,
  ];
}

function tar(call: Invocation): void {
  const args = withDashes(call.args);
  const { operands, has, values } = parseOptions(args, TAR_VALUED);
  const packs = has("c r u create append update");
  call.use(packs ? "write" : "read", values("f file").filter((path) => path !== "-"));
  call.use("read", values("T files-from X exclude-from"));
  for (const script of values("I use-compress-program to-command")) call.shell(script);
  for (const action of values("checkpoint-action")) call.shell(/^exec=(.*)/s.exec(action)?.[1] ?? "");
  const listed = values("T files-from").flatMap((path) => streamLines(streamOfFiles(call, [path])));
  const scanOptions = { followsLinks: has("h dereference"), except: values("exclude") };
  for (const member of [...operands, ...values("add-file"), ...listed]) {
    // Each -C applies to the names after it.
    const before = packs && operands.includes(member) ? args.slice(0, args.lastIndexOf(member)) : args;
    call.check.budget.spend(args.length >> 3);
    const inFolder = parseOptions(before, TAR_VALUED).values("C directory").reduce((at, folder) => at.in(folder), call);
    if (packs) {
      inFolder.use(has("remove-files") ? "remove" : has("no-recursion") ? "read" : "scan", member, scanOptions);
    } else if (has("x extract get") && !has("O to-stdout")) inFolder.use("write", member);
  }
  if (has("x extract get")) call.use("write", values("C directory"));
}

/**
 * Splits the arguments into the values of a list option such as `-x`, which run up to the next option, and the rest.
 */
function takeList(args: string[], option: RegExp): [list: string[], rest: string[]] {
  const [list, rest]: [string[], string[]] = [[], []];
  let isInside = false;
  for (const arg of args) {
    if (arg.startsWith("-")) isInside = option.test(arg);
    (isInside && !arg.startsWith("-") ? list : rest).push(arg);
  }
  return [list, rest];
}

function zip(call: Invocation): void {
  const [except, others] = takeList(call.args, /^(-x|--exclude)$/);
  const [only, args] = takeList(others, /^(-i|--include)$/);
  const { operands: [archive = "-", ...members], has, values } = parseOptions(args, "P b n t O");
  call.use("write", archive);
  const names = has("@") ? [...members, ...streamLines(call.input)] : members;
  const use = has("m move") ? "remove" : has("r R recurse-paths") ? "scan" : "read";
  if (!has("d delete")) {
    call.use(use, names, { followsLinks: !has("y"), except: [...except, ...values("exclude")], only });
  }
}

export const ARCHIVERS: ProgramModels = {
  "tar bsdtar jar": tar,
  zip,
  unzip(call): void {
    const { operands: [archive = "", ...members], has, values } = parseOptions(takeList(call.args, /^-x$/)[1], "d P");
    call.use("read", archive);
    if (has("l t p v Z c")) return;
    call.use("write", values("d"));
    call.in(values("d")[0] ?? ".").use("write", members);
  },
  "7z 7za 7zz 7zr rar ar"(call): void {
    const [action = "", archive = "", ...members] = call.args.filter((arg, index) =>
      index === 0 || !arg.startsWith("-")
    );
    const packs = /^-?[aurq]/.test(action);
    call.use(packs ? "write" : "read", archive);
    const except = call.args.flatMap((arg) => /^-xr?!(.*)/s.exec(arg)?.[1] ?? []);
    if (packs) call.use("scan", orCwd(members), { except });
    call.use("write", call.args.flatMap((arg) => /^-o(.+)/s.exec(arg)?.[1] ?? []));
  },
  "cpio pax"(call): void {
    const { operands, has } = parseOptions(call.args, "f F H O x");
    if (has("o p w create pass-through")) call.use("read", streamLines(call.input));
    call.use(call.program === "pax" ? "scan" : "write", operands);
  },
};
