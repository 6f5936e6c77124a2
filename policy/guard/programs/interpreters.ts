/** Interpreters, whose code may be in an option, on standard input, or in a file that the command has just written. @module */
import { isKnown, type Stream } from "../unknown.ts";
import { judgeCode, readDotenv } from "./inline_code.ts";
import { fromTable, type Invocation, type ProgramModels } from "./invocation.ts";
import { isKevinScript, judgeTask } from "./kevin.ts";
import { parseOptions } from "./options.ts";
import { runPackage } from "./runners.ts";
import { judgeUnlisted } from "./unlisted.ts";

/** An interpreter's options. Each string is a list of option names, separated by spaces. */
interface Interpreter {
  /** The options whose value is code. */
  code: string;
  valued?: string;
  /** Whether -n and -p loop over the files that follow, and -i edits them. */
  loops?: boolean;
}

const NODE: Interpreter = {
  code: "e eval p print",
  valued: "r require import loader input-type env-file env-file-if-exists",
};

const LANGUAGES: Record<string, Interpreter> = {
  "python pypy py": { code: "c", valued: "W X m" },
  "node nodejs tsx ts-node": NODE,
  "perl ruby": { code: "e E", valued: "I M m r", loops: true },
  php: { code: "r", valued: "d" },
  "lua luajit rscript julia osascript elixir expect": { code: "e c" },
};

function archiveModule(call: Invocation, args: string[]): void {
  call.use(args[0] === "-c" ? "scan" : "read", args.slice(2));
}

/** Python's modules that are programs of their own. */
const MODULES: Record<string, (call: Invocation, args: string[]) => void> = {
  "zipfile": archiveModule,
  "tarfile": archiveModule,
  "json.tool": (call, args) => call.use("write", parseOptions(args, "indent").operands.slice(1)),
};

function runScript(call: Invocation, [script = "-", ...args]: string[]): void {
  if (isKevinScript(call, script)) return void call.run(["kevin", ...args]);
  const code = call.content(script)?.();
  if (code !== undefined && (isKnown(code) || code.length > 2)) judgeCode(call, code, args);
  else judgeUnlisted(call);
}

function interpret(call: Invocation, { code, valued, loops }: Interpreter): void {
  // In `-pi.bak` the rest of the word is a suffix, and node's `-pe` is one option.
  const args = call.args.map((arg) =>
    loops ? arg.replace(/^(-[\dlnpaw]*i)(?!e$).+/s, "$1") : arg.replace(/^-pe$/, "-p")
  );
  const { operands, has, values } = parseOptions(args, `${code} ${valued}`, true);
  call.use("read", values("env-file env-file-if-exists r require"));
  if (values("r require import").includes("dotenv/config") && has(code)) readDotenv(call);
  if (loops && has("i n p a")) call.use(has("i") ? "write" : "read", operands.slice(has(code) ? 0 : 1));
  const [module] = loops ? [] : values("m");
  if (module !== undefined) {
    const rest = args.slice(args.indexOf(module) + 1);
    call.treatAs([module, ...rest]);
    if (Object.hasOwn(MODULES, module)) MODULES[module]!(call, rest);
    judgeUnlisted(call);
  } else if (has(code)) judgeCode(call, values(code).join("\n"), loops && has("n p") ? [] : operands);
  else runScript(call, operands);
}

function deno(call: Invocation): Stream | void {
  const valued = "c config cwd import-map ext L log-level";
  const [subcommand = "", ...rest] = parseOptions(call.args, valued, true).operands;
  const { operands, values, has } = parseOptions(rest, valued, true);
  if (has("env-file env")) call.use("read", values("env-file env")[0] ?? ".env");
  if (subcommand === "eval") return judgeCode(call, operands[0] ?? "", operands.slice(1));
  if (subcommand === "x" || (subcommand === "run" && operands[0]?.startsWith("npm:"))) {
    return runPackage(call, operands);
  }
  if (subcommand === "run") {
    // Where no file has the name, Deno runs the task of that name.
    if (/^[\w:*-]+$/.test(operands[0] ?? "")) judgeTask(call, operands, values("c config")[0]);
    return runScript(call, operands);
  }
  if (subcommand !== "task") {
    return /[./]|^$/.test(subcommand) ? runScript(call, [subcommand || "-", ...rest]) : judgeUnlisted(call);
  }
  if (has("eval")) return call.shell(operands.join(" "));
  judgeTask(call, operands, values("c config")[0]);
  judgeUnlisted(call);
}

export const INTERPRETERS: ProgramModels = {
  ...fromTable(LANGUAGES, interpret),
  deno,
  bun: (call) => call.args[0] === "x" ? runPackage(call, call.args.slice(1)) : interpret(call, NODE),
  "pwsh powershell": (call) => call.shell(call.args.filter((arg) => !/^-(c|no)/i.test(arg)).join(" ")),
};
