/** Programs whose first operand is a script, such as sed, awk and jq, and programs that apply patches. @module */
import { patchedPaths } from "../patch.ts";
import { type Stream, UNKNOWN } from "../unknown.ts";
import { streamOfFiles } from "./filters.ts";
import { judgeCode } from "./inline_code.ts";
import type { Invocation, ProgramModels } from "./invocation.ts";
import { parseOptions } from "./options.ts";

/** An editor's output is unknown but may include its input, so this returns the input and one unknown line. */
function editorOutput(call: Invocation, paths: string[]): Stream {
  const text = streamOfFiles(call, paths);
  return () => `${text()}\n${UNKNOWN}\n`.replace(/^(\uFFFF\n+)+/, `${UNKNOWN}\n`);
}

/** Matches sed's `s` command, up to its flags. */
const SUBSTITUTION = /(?<=^|[;{\d$] ?)s([/|#,:@])(?:(?:\\.|(?!\1)[^\\])*\1){2}/g;

function sed(call: Invocation): Stream {
  // The suffix of -i is part of its word, and macOS gives an empty one as the next word.
  const args = call.args.filter((arg, index) => arg !== "" || call.args[index - 1] !== "-i").map((arg) =>
    arg.replace(/^(-[nrEsuz]*i).+/s, "$1")
  );
  const { operands, has, values } = parseOptions(args, "e expression f file l");
  const scripts = has("e expression f file") ? values("e expression") : operands.splice(0, 1);
  call.use("read", values("f file"));
  call.use(has("i in-place") ? "write" : "read", operands);
  for (const line of scripts.flatMap((script) => script.split("\n"))) {
    const [, command, rest = ""] = /(?:^|[;{\d$]|\/[gpI]{0,3}) {0,8}([rRwWe])(?: +|(?=\.))(.+)$/.exec(
      line.slice(0, 4096).replace(SUBSTITUTION, "/"),
    ) ?? [];
    if (command === "e") call.shell(rest);
    else if (command) call.use(/w/i.test(command) ? "write" : "read", rest);
  }
  return editorOutput(call, operands);
}

function awk(call: Invocation): Stream {
  const { operands, has, values } = parseOptions(call.args, "F v f file e source i include", true);
  const code = (has("f file e source") ? values("e source") : operands.splice(0, 1)).join("\n");
  const files = operands.filter((operand) => !/^\w+=/.test(operand));
  call.use("read", values("f file"));
  call.use(values("i include").includes("inplace") ? "write" : "read", files);
  const variables = new Map(values("v").map((text) => text.split(/=(.*)/s, 2) as [string, string]));
  // In awk code without these keywords, `<` and `>` are comparisons and not redirects.
  const codeWithEffects = /print|getline|system/.test(code) ? code : "";
  for (
    const [, operator, quoted, name] of codeWithEffects.matchAll(/(>>?|<|\|&?|system ?\() {0,8}(?:"([^"]*)"|(\w+))/g)
  ) {
    const text = quoted ?? variables.get(name!);
    if (text === undefined) continue;
    if (/^[<>]/.test(operator!)) call.use(operator === "<" ? "read" : "write", text);
    else call.shell(text);
  }
  for (const [, script] of code.matchAll(/"([^"]{1,4096})" ?\| ?getline/g)) call.shell(script!);
  for (const [, script] of code.matchAll(/print "([^"]{1,4096})" ?\| ?"(?:ba)?sh"/g)) call.shell(script!);
  return editorOutput(call, files);
}

function jq(call: Invocation): void {
  const args = [...call.args];
  for (let at; (at = args.findIndex((arg) => /^--(arg|argjson|slurpfile|rawfile|argfile)$/.test(arg))) >= 0;) {
    call.check.budget.spend(args.length >> 4);
    const [option, , value = ""] = args.splice(at, 3);
    if (option!.endsWith("file")) call.use("read", value);
  }
  const { operands, has, values } = parseOptions(args, "f from-file L indent");
  if (/^(e|eval|ea|eval-all)$/.test(operands[0] ?? "")) operands.shift();
  // yq takes a lone operand for a file if there is one of that name.
  const files = has("f from-file") || (call.program === "yq" && operands.length === 1) ? operands : operands.slice(1);
  call.use("read", values("f from-file"));
  if (!has("args jsonargs")) call.use(has("i inplace in-place") ? "write" : "read", files);
}

function sqlite(call: Invocation): void {
  const { operands: [database = "", ...statements], values } = parseOptions(call.args, "cmd init separator");
  call.use("read", [database, ...values("init")]);
  const code = [...values("cmd"), ...statements.length > 0 ? statements : [call.input()]].join("\n");
  judgeCode(call, code);
  for (
    const [, command, rest = ""] of code.matchAll(/^\.(shell|system|read|import|output|once|save|backup) +(.*)$/gm)
  ) {
    if (/^(shell|system)/.test(command!)) call.shell(rest);
    else call.use(/^(read|import)/.test(command!) ? "read" : "write", rest.split(" ")[0]!);
  }
}

/** The files that a unified diff changes, with and without the first folder of their names. */
export function diffedPaths(diff: string): string[] {
  return [...diff.matchAll(/^(?:\+\+\+|---|rename (?:to|from)) ([^\t\n]+)/gm)]
    .flatMap(([, path]) => path === "/dev/null" ? [] : [path!, path!.replace(/^[ab]\//, "")]);
}

export const TEXT_EDITORS: ProgramModels = {
  sed,
  "awk mawk nawk": awk,
  "jq yq gojq jaq": jq,
  "sqlite duckdb": sqlite,
  sd: (call) => call.use("write", parseOptions(call.args, "f n").operands.slice(2)),
  patch(call): void {
    const { operands: [file, diff], has, values } = parseOptions(call.args, "p i input o output d directory r");
    const diffs = [...values("i input"), ...diff === undefined ? [] : [diff]];
    call.use("read", diffs);
    const changed = [...values("o output"), ...file === undefined ? diffedPaths(streamOfFiles(call, diffs)()) : [file]];
    call.in(values("d directory")[0] ?? ".").use(has("dry-run") ? "read" : "write", changed);
  },
  "apply_patch applypatch": (call) => call.use("write", patchedPaths(call.args[0] ?? call.input())),
};
