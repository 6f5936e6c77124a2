/**
 * Code in another language, given on the command line. It is not parsed: each string in it is judged by the call that
 * it stands in, whose name says much the same in Python, JavaScript, Ruby, Perl and PHP.
 * @module
 */
import { realOf, type Use } from "../paths/access.ts";
import { expandGlob } from "../paths/globs.ts";
import { UNKNOWN } from "../unknown.ts";
import { isWild } from "../wildcard.ts";
import type { Invocation } from "./invocation.ts";
import { withEscapes } from "./printing.ts";

/** A string, or strings that the code joins into one, with the calls around it, innermost first. */
interface Literal {
  text: string;
  calls: Call[];
  /** The code between it and the next string. */
  after: string;
  /** Whether it follows a comparison's operator. */
  isCompared: boolean;
  /** The variable that it is assigned to. */
  name?: string;
}

interface Call {
  name: string;
  /** The strings among its arguments, and for each, which argument it is in. */
  literals: { literal: Literal; position: number }[];
  position: number;
}

const TOKEN =
  /"""[^]*?"""|'''[^]*?'''|"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|`[^`]*`|(?:^|(?<=\s))(?:#|\/\/) .*|[\w$]+|[^\s\w]|\n/g;

/** What a call does with its strings, by its name. The first row that fits decides. */
const CALLS: [name: RegExp, does: Use | "run" | "copy" | "build"][] = [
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

/** Calls that touch files only on these objects. Elsewhere their names belong to strings, lists and sets. */
const QUALIFIED: [call: RegExp, name: string][] = [[/\bos\.replace\($/, "rename"], [
  /\b(t|tar|tf|archive)\.add\($/,
  "tar_add",
]];

function scan(code: string, runsBackticks: boolean): Literal[] {
  const literals: Literal[] = [];
  const named = new Map<string, string>();
  const stack: Call[] = [];
  let [word, before] = ["", ""];
  /** A call without brackets, as in Perl and Ruby, lasts to the end of its statement. */
  let bare: Call = { name: "", literals: [], position: 0 };
  const add = (text: string, calls = [...stack.slice(-8).reverse(), bare]): void => {
    const last = literals.at(-1);
    const joiner = last && /^\)?\/$/.test(last.after) ? "/" : last && /^[+.]?$/.test(last.after) ? "" : undefined;
    const isJoined = last?.after === "," && last.calls[0] === calls[0] && /^(join|resolve|path)$/.test(calls[0]!.name);
    if (last && last.text.length < 4096 && (joiner !== undefined || isJoined)) {
      Object.assign(last, { text: last.text + (joiner ?? "/") + text, after: "" });
    } else {
      // A path that is added to something computed starts with a part that is unknown.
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
    if (name) named.set(name, whole);
    before = "";
  };
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    const quote = /^("""|'''|["'`])(?=[^]*\1$)/.exec(token)?.[0];
    if (quote) {
      const text = withEscapes(token.slice(quote.length, -quote.length)).replace(/\\(["'])/g, "$1");
      const filled = text.replace(/[$#]?\{(\w+)\}/g, (_, name) => named.get(name) ?? UNKNOWN);
      add(
        filled,
        quote === "`" && (runsBackticks || word === "$") ? [{ name: "qx", literals: [], position: 0 }] : undefined,
      );
      continue;
    }
    if (/^(#|\/\/) /.test(token)) continue;
    if (named.has(token) && !/^\s*=[^=]/.test(code.slice(index + token.length, index + token.length + 8))) {
      add(named.get(token)!);
      continue;
    }
    const last = literals.at(-1);
    if (last && last.after.length < 48) last.after += token;
    before = /[;\n]/.test(token)
      ? ""
      : (before + (/\w$/.test(before) && /^\w/.test(token) ? " " : "") + token).slice(-48);
    if (token === "(") {
      stack.push({
        name: QUALIFIED.find(([call]) => call.test(before))?.[1] ?? word.toLowerCase(),
        literals: [],
        position: 0,
      });
    } else if (token === ")") stack.pop();
    else if (token === ",") (stack.at(-1) ?? bare).position++;
    else if (/[;\n]/.test(token) && stack.length === 0) bare = { name: "", literals: [], position: 0 };
    else if (
      /^(open|system|exec|unlink|rename|print|puts|say|echo|read|require)$/.test(token) &&
      code[index + token.length] !== "("
    ) {
      bare = { name: token, literals: [], position: 0 };
    }
    word = /^[\w$]/.test(token) ? token : "";
  }
  return literals;
}

/** What is done with a string, by a method called on it, or else by the innermost call that does more than build it. */
function purpose(literal: Literal): { does?: typeof CALLS[number][1]; call?: Call } {
  if (literal.isCompared || /^([=!]=|(not)?in)/.test(literal.after)) return {};
  const method = /^\)*\.(\w+)\(/.exec(literal.after)?.[1]?.toLowerCase() ?? "";
  const kindOf = (name: string): typeof CALLS[number][1] | undefined => CALLS.find(([names]) => names.test(name))?.[1];
  const call = literal.calls.find(({ name }) => kindOf(name) !== "build");
  if (literal.after.startsWith(".") || kindOf(literal.calls[0]!.name) === "build") {
    if (/^(write_(text|bytes)|touch)$/.test(method)) return { does: "write" };
    if (/^(exists|is_\w+|stat)$/.test(method)) return {};
    if (method && kindOf(method) && kindOf(method) !== "build") return { does: kindOf(method) };
  }
  // `File.write(path, text)` and `Bun.write(path, text)`, but not `file.write(text)`.
  if (call?.name === "write") return call.position > 0 ? { does: "write", call } : {};
  return call ? { does: kindOf(call.name), call } : { does: "build" };
}

/** Says that a program loads the `.env` of its folder, as the dotenv libraries do unasked. */
export function readDotenv(call: Invocation): void {
  if (call.inquiry.fences.disk.kind(realOf(call, ".env"))) call.use("read", ".env");
}

/** Judges the files that inline code names and the commands that it starts. `args` are the code's own arguments. */
export function judgeCode(start: Invocation, code: string, args: string[] = []): void {
  const { inquiry } = start;
  let invocation = start;
  const literals = scan(inquiry.budget.scan(code), /^(perl|ruby|php)/.test(invocation.program));
  for (const [, script] of code.matchAll(/(?:\bqx|%x)[({/]([^)}/]{1,4096})/g)) invocation.shell(script!);
  if (LOADS_DOTENV.test(code)) readDotenv(invocation);
  const touchesFiles = FILE_ACCESS.test(code.replace(NAMED_ACCESS, ""));
  // A command's words may be listed in a variable first.
  for (const [, list] of STARTS_PROGRAMS.test(code) ? code.matchAll(/= ?\[([^\][]{1,4096})\]/g) : []) {
    invocation.run(list!.split(",").map((item) => /^\s*(["'])(.*)\1\s*$/.exec(item)?.[2] ?? "x"));
  }
  for (const [index, literal] of literals.entries()) {
    inquiry.budget.spend();
    const { does, call } = purpose(literal);
    const siblings = call?.literals.slice(0, 64) ?? [];
    const position = siblings.find((sibling) => sibling.literal === literal)?.position ?? 0;
    if (/^(exec|eval)$/.test(call?.name ?? "")) inquiry.budget.nested(() => judgeCode(invocation, literal.text));
    if (call?.name === "chdir") invocation = invocation.in(literal.text);
    if (does === "run") {
      invocation.shell(literal.text);
      // The `execv` family is given the program's name twice.
      const argv = siblings.map((sibling) => sibling.literal.text).slice(/^exec[lv]/.test(call?.name ?? "") ? 1 : 0);
      if (siblings.length > 1 && siblings[0]!.literal === literal) invocation.run(argv);
      continue;
    }
    // A string that only stands in a list or a variable counts where the code opens files that it does not name.
    if (!does || /\n/.test(literal.text) || (does === "build" && (!touchesFiles || literal.name))) continue;
    if (does === "write" && position > 0) continue;
    if (does === "remove" && /^[./]+$/.test(literal.text) && !call?.name.startsWith("rm")) continue;
    const modes = call ? siblings.map((sibling) => sibling.literal) : literals.slice(index + 1, index + 2);
    const writes = /^\+?>/.test(literal.text) || /\bO_(WRONLY|RDWR)/.test(literal.after) ||
      (does === "read" && modes.some(({ text }) => WRITE_MODE.test(text)));
    const use = does === "copy" ? position > 0 ? "write" : "scan" : writes ? "write" : does === "build" ? "read" : does;
    const path = literal.text.replace(/^\+?[<>]+ */, "").replace(/^~(?=\/)/, () => inquiry.setting.policy.userHome);
    const isGlob = isWild(path) && literal.calls.some(({ name }) => name.endsWith("glob"));
    invocation.use(use, isGlob ? expandGlob(inquiry, path, invocation.cwd) : path);
  }
  const changesFiles = literals.some(({ text }) => WRITE_MODE.test(text)) ||
    /write_?(text)?file|write_text|unlink|remove/i.test(code);
  if (touchesFiles || changesFiles) invocation.use(changesFiles ? "write" : "read", args);
}
