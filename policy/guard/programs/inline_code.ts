/**
 * Judges code in another language that is given on the command line. The code is not fully parsed. Each string literal
 * is judged by the name of the function that receives it, since those names are similar in Python, JavaScript, Ruby,
 * Perl and PHP.
 * @module
 */
import { entryKindOf, type PathUse } from "../paths/access.ts";
import { expandGlob } from "../paths/globs.ts";
import { UNKNOWN } from "../unknown.ts";
import { hasWildcard } from "../wildcard.ts";
import type { Invocation } from "./invocation.ts";
import { decodeEscapes } from "./printers.ts";

/** A string literal, or several that the code concatenates, with the enclosing calls, innermost first. */
interface Literal {
  text: string;
  calls: FunctionCall[];
  /** The code between it and the next string. */
  after: string;
  /** Whether it follows a comparison's operator. */
  isCompared: boolean;
  /** The variable that it is assigned to. */
  name?: string;
}

interface FunctionCall {
  name: string;
  /** The literals among the call's arguments, each with its argument's position. */
  literals: { literal: Literal; position: number }[];
  position: number;
}

const TOKEN =
  /"""[^]*?"""|'''[^]*?'''|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|`[^`]*`|(?:^|(?<=\s))(?:#|\/\/) .*|[\w$]+|[^\s\w]|\n/g;

/** What a function does with its strings, by its name. The first matching row applies. `build` only builds a path. */
const CALL_EFFECTS: [name: RegExp, effect: PathUse | "run" | "copy" | "build"][] = [
  [
    /^(system|popen\d?|exec(ute|sync|file|filesync|[lv]p?e?)?|spawn\w*|run|call|check_(call|output)|get(status)?output|command|shell_exec|passthru|qx|capture\w+)$/,
    "run",
  ],
  [/^(rm|rmdir|rmtree|rm_rf?|remove|removedirs|unlink|delete|rename|move|mv)(sync)?$/, "remove"],
  [/^(copy|copy2|copyfile|copytree|cp|cp_r|symlink|link)(sync)?$/, "copy"],
  [
    /^((write|append)(text|json)?file|file_put_contents|createwritestream|truncate|chmod|mkdir|makedirs|binwrite)(sync)?$/,
    "write",
  ],
  [/^(make_archive|tar_add)$/, "scan"],
  [
    /^(f?open|sysopen|file|new|require|import|source|slurp|fileinput|input|config|dotenv_values|file_get_contents)(sync)?$|read(?!dir|link)|load/,
    "read",
  ],
  [
    /^(join|resolve|path|purepath|pathname|expanduser|expand_path|abspath|realpath|normalize|str|url|i?glob|rglob|listdir|scandir|walk|readdir(sync)?|)$/,
    "build",
  ],
];

const FILE_ACCESS = /open|read(?!dir|link)|load|copy|slurp|file_get|<>/i;
const NAMED_ACCESS = /\bopen\((["'])[^"'{\n]*\1[,)]|\.read(lines)?\(\)/g;
const LOADS_DOTENV = /\b(load_dotenv|dotenv_values|loadEnvFile)\(\)|dotenv["']?\)?(\.config\(\)|\/config)/;
const STARTS_PROGRAMS = /subprocess|child_process|Deno\.Command|\bspawn/;
const WRITE_MODE = /^([wax][bt+]{0,2}|r[bt]?\+b?|\+?>>?)$/;

/** Methods that touch files only on these objects. Elsewhere the same names are methods of strings, lists and sets. */
const QUALIFIED_CALLS: [call: RegExp, name: string][] = [
  [/\bos\.replace\($/, "rename"],
  [/\b(t|tar|tf|archive)\.add\($/, "tar_add"],
];

const newCall = (name = ""): FunctionCall => ({ name, literals: [], position: 0 });

function scan(code: string, runsBackticks: boolean): Literal[] {
  const literals: Literal[] = [];
  const variables = new Map<string, string>();
  const stack: FunctionCall[] = [];
  let [word, before] = ["", ""];
  /** A call without brackets, as in Perl and Ruby, lasts to the end of its statement. */
  let bare = newCall();
  const add = (text: string, calls = [...stack.slice(-8).reverse(), bare]): void => {
    const last = literals.at(-1);
    const joiner = last && /^\)?\/$/.test(last.after) ? "/" : last && /^[+.]?$/.test(last.after) ? "" : undefined;
    const isJoined = last?.after === "," && last.calls[0] === calls[0] && /^(join|resolve|path)$/.test(calls[0]!.name);
    if (last && last.text.length < 4096 && (joiner !== undefined || isJoined)) {
      Object.assign(last, { text: last.text + (joiner ?? "/") + text, after: "" });
    } else {
      // A path that is appended to a computed value starts with an unknown part.
      const start = /\/$/.test(before) ? `${UNKNOWN}/` : /\+$/.test(before) && text.startsWith("/") ? UNKNOWN : "";
      literals.push({
        text: start + text,
        calls,
        isCompared: /[=!]=$/.test(before),
        after: "",
        name: /(\$?\w+)=(\w*[.(])*$/.exec(before)?.[1],
      });
      for (const call of calls) call.literals.push({ literal: literals.at(-1)!, position: call.position });
    }
    const { name, text: whole } = literals.at(-1)!;
    if (name) variables.set(name, whole);
    before = "";
  };
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    const quote = /^("""|'''|["'`])(?=[^]*\1$)/.exec(token)?.[0];
    if (quote) {
      const text = decodeEscapes(token.slice(quote.length, -quote.length)).replace(/\\(["'])/g, "$1");
      const filled = text.replace(/[$#]?\{(\w+)\}/g, (_, name) => variables.get(name) ?? UNKNOWN);
      add(filled, quote === "`" && (runsBackticks || word === "$") ? [newCall("qx")] : undefined);
      continue;
    }
    if (/^(#|\/\/) /.test(token)) continue;
    if (variables.has(token) && !/^\s*=[^=]/.test(code.slice(index + token.length, index + token.length + 8))) {
      add(variables.get(token)!);
      continue;
    }
    const last = literals.at(-1);
    if (last && last.after.length < 48) last.after += token;
    before = /[;\n]/.test(token)
      ? ""
      : (before + (/\w$/.test(before) && /^\w/.test(token) ? " " : "") + token).slice(-48);
    if (token === "(") {
      stack.push(newCall(QUALIFIED_CALLS.find(([call]) => call.test(before))?.[1] ?? word.toLowerCase()));
    } else if (token === ")") stack.pop();
    else if (token === ",") (stack.at(-1) ?? bare).position++;
    else if (/[;\n]/.test(token) && stack.length === 0) bare = newCall();
    else if (
      /^(open|system|exec|unlink|rename|print|puts|say|echo|read|require)$/.test(token) &&
      code[index + token.length] !== "("
    ) {
      bare = newCall(token);
    }
    word = /^[\w$]/.test(token) ? token : "";
  }
  return literals;
}

/**
 * Returns what the code does with a literal: the effect of a method called on it, or else of the innermost enclosing
 * call that does more than build a path.
 */
function effectOn(literal: Literal): { effect?: typeof CALL_EFFECTS[number][1]; call?: FunctionCall } {
  if (literal.isCompared || /^([=!]=|(not)?in)/.test(literal.after)) return {};
  const method = /^\)*\.(\w+)\(/.exec(literal.after)?.[1]?.toLowerCase() ?? "";
  const kindOf = (name: string): typeof CALL_EFFECTS[number][1] | undefined =>
    CALL_EFFECTS.find(([names]) => names.test(name))?.[1];
  const call = literal.calls.find(({ name }) => kindOf(name) !== "build");
  if (literal.after.startsWith(".") || kindOf(literal.calls[0]!.name) === "build") {
    if (/^(write_(text|bytes)|touch)$/.test(method)) return { effect: "write" };
    if (/^(exists|is_\w+|stat)$/.test(method)) return {};
    if (method && kindOf(method) && kindOf(method) !== "build") return { effect: kindOf(method) };
  }
  // `File.write(path, text)` and `Bun.write(path, text)` take a path, but `file.write(text)` does not.
  if (call?.name === "write") return call.position > 0 ? { effect: "write", call } : {};
  return call ? { effect: kindOf(call.name), call } : { effect: "build" };
}

/** Judges reading the `.env` in the working directory, which dotenv libraries load by default. */
export function readDotenv(call: Invocation): void {
  if (entryKindOf(call, ".env")) call.use("read", ".env");
}

/** Judges the files that inline code names and the commands that it starts. `args` are the code's own arguments. */
export function judgeCode(start: Invocation, code: string, args: string[] = []): void {
  const { check } = start;
  let invocation = start;
  const literals = scan(check.budget.scan(code), /^(perl|ruby|php)/.test(invocation.program));
  for (const [, script] of code.matchAll(/(?:\bqx|%x)[({/]([^)}/]{1,4096})/g)) invocation.shell(script!);
  if (LOADS_DOTENV.test(code)) readDotenv(invocation);
  const touchesFiles = FILE_ACCESS.test(code.replace(NAMED_ACCESS, ""));
  // A command's words may be listed in a variable first.
  for (const [, list] of STARTS_PROGRAMS.test(code) ? code.matchAll(/= ?\[([^\][]{1,4096})\]/g) : []) {
    invocation.run(list!.split(",").map((item) => /^\s*(["'])(.*)\1\s*$/.exec(item)?.[2] ?? "x"));
  }
  for (const [index, literal] of literals.entries()) {
    check.budget.spend();
    const { effect, call } = effectOn(literal);
    const siblings = call?.literals.slice(0, 64) ?? [];
    const position = siblings.find((sibling) => sibling.literal === literal)?.position ?? 0;
    if (/^(exec|eval)$/.test(call?.name ?? "")) check.budget.nested(() => judgeCode(invocation, literal.text));
    if (call?.name === "chdir") invocation = invocation.in(literal.text);
    if (effect === "run") {
      invocation.shell(literal.text);
      // The `execv` family is given the program's name twice.
      const argv = siblings.map((sibling) => sibling.literal.text).slice(/^exec[lv]/.test(call?.name ?? "") ? 1 : 0);
      if (siblings.length > 1 && siblings[0]!.literal === literal) invocation.run(argv);
      continue;
    }
    // A string that is not passed to a file function counts as a path only if it is not assigned to a variable and the
    // code opens files by computed names.
    if (!effect || /\n/.test(literal.text) || (effect === "build" && (!touchesFiles || literal.name))) continue;
    if (effect === "write" && position > 0) continue;
    if (effect === "remove" && /^[./]+$/.test(literal.text) && !call?.name.startsWith("rm")) continue;
    const modes = call ? siblings.map((sibling) => sibling.literal) : literals.slice(index + 1, index + 2);
    const writes = /^\+?>/.test(literal.text) || /\bO_(WRONLY|RDWR)/.test(literal.after) ||
      (effect === "read" && modes.some(({ text }) => WRITE_MODE.test(text)));
    const use = effect === "copy"
      ? position > 0 ? "write" : "scan"
      : writes
      ? "write"
      : effect === "build"
      ? "read"
      : effect;
    const path = literal.text.replace(/^\+?[<>]+ */, "").replace(/^~(?=\/)/, () => check.config.policy.userHome);
    const isGlob = hasWildcard(path) && literal.calls.some(({ name }) => name.endsWith("glob"));
    invocation.use(use, isGlob ? expandGlob(check, path, invocation.cwd) : path);
  }
  const changesFiles = literals.some(({ text }) => WRITE_MODE.test(text)) ||
    /write_?(text)?file|write_text|unlink|remove/i.test(code);
  if (touchesFiles || changesFiles) invocation.use(changesFiles ? "write" : "read", args);
}
