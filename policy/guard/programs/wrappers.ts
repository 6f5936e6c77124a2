/** Programs that start the command in their arguments. @module */
import { basename } from "path";
import { shellWord } from "../../../home/text.ts";
import { patternWords } from "../rule_prefix.ts";
import { concatStreams, type Stream, streamLines, UNKNOWN, UNKNOWN_STREAM } from "../unknown.ts";
import { streamOfFiles } from "./filters.ts";
import { readDotenv } from "./inline_code.ts";
import { fromTable, type Invocation, type ProgramModels } from "./invocation.ts";
import { parseOptions } from "./options.ts";
import { streamOfLines } from "./printers.ts";

/** How a wrapper finds its command. Each string is a list of option names, separated by spaces. */
export interface WrapperUsage {
  valued?: string;
  /** Options whose value is the folder to run in, a shell script, a file that is read, and one that is written. */
  folder?: string;
  script?: string;
  reads?: string;
  writes?: string;
  /** How many operands come before the command. */
  leading?: number;
  /** Whether the wrapper joins the command's words and passes them to a shell. */
  joins?: boolean;
}

const WRAPPER_USAGES: Record<string, WrapperUsage> = {
  "nohup setsid builtin noglob nocorrect unbuffer chronic busybox toybox caffeinate fakeroot eatmydata torsocks": {},
  "proxychains proxychains4 valgrind setpriv dbus-run-session corepack arch xcrun cross-env": {},
  "ssh-agent sshpass": { valued: "a E p t", reads: "f" },
  "nix-shell": { valued: "p I", script: "run command" },
  exec: { valued: "a" },
  "sudo doas pkexec run0": { valued: "u g h p C R T U r t user group host prompt", folder: "D chdir" },
  "nice ionice stdbuf": { valued: "n c p i o e adjustment class classdata input output error" },
  time: { valued: "f format", writes: "o output" },
  timeout: { valued: "s k signal kill-after", leading: 1 },
  "taskset chrt chroot faketime setarch": { leading: 1 },
  flock: { valued: "w E timeout", script: "c command", leading: 1 },
  "strace ltrace": { valued: "e p s u E P", writes: "o output" },
  "unshare nsenter prlimit firejail systemd-run xvfb-run rlwrap": { valued: "t S G", folder: "wd working-directory" },
  "su runuser sg": { valued: "u g s", script: "c command", leading: 1 },
  script: { script: "c command", leading: 1 },
  watch: { valued: "n interval", joins: true },
  "entr watchexec nodemon": { valued: "e w", script: "exec", joins: true },
};

/** Judges the command that a wrapper starts, after any `NAME=value` words. */
export function unwrap(call: Invocation, args: string[], row: WrapperUsage): Stream {
  const valued = [row.valued, row.folder, row.script, row.reads, row.writes].join(" ");
  const first = parseOptions(args, valued, true);
  const second = parseOptions(first.operands.slice(row.leading ?? 0), row.leading ? valued : "", true);
  const values = (names: string | undefined): string[] => [...first.values(names), ...second.values(names)];
  call.use("read", values(row.reads));
  call.use("write", values(row.writes));
  const words = (row.leading ? second : first).operands;
  const start = words.findIndex((word) => !/^(\w+=|-$)/.test(word));
  const argv = start < 0 ? [] : words.slice(start);
  const variables = words.slice(0, start < 0 ? undefined : start).map((word) => word.split(/=(.*)/s, 2));
  const launch = {
    cwd: values(row.folder).at(-1),
    variables: Object.fromEntries(variables.filter(([, v]) => v !== undefined)),
  };
  const [script] = values(row.script);
  if (script !== undefined || row.joins) return call.shell(script ?? argv.join(" "), launch);
  return argv.length > 0 ? call.run(argv, launch) : UNKNOWN_STREAM;
}

function env(call: Invocation): Stream {
  const row = { valued: "u unset a argv0 P S split-string", folder: "C chdir" };
  const { values, operands } = parseOptions(call.args, `${row.valued} ${row.folder}`, true);
  const [split] = values("S split-string");
  if (split === undefined) return unwrap(call, call.args, row);
  return call.run(["env", ...patternWords(split), ...operands], { cwd: values(row.folder).at(-1) });
}

function runEach(call: Invocation, commands: string[][]): Stream {
  return concatStreams(commands.map((argv) => call.run(argv, { input: UNKNOWN_STREAM })));
}

function xargs(call: Invocation): Stream {
  const valued = "a arg-file d delimiter E I J L n max-args P max-procs s max-chars";
  const { operands } = parseOptions(call.args, valued, true);
  // The value of -i is optional.
  const own = call.args.slice(0, call.args.length - operands.length)
    .map((arg) => /^(-i|--replace)$/.test(arg) ? "-I{}" : arg.replace(/^-i(?=.)/, "-I"));
  const { has, values } = parseOptions(own, valued);
  call.use("read", values("a arg-file"));
  const [marker] = values("I J replace");
  const lines = streamLines(streamOfFiles(call, values("a arg-file")));
  const items = marker || has("0 null d delimiter") ? lines : lines.flatMap(patternWords);
  const command = operands.length > 0 ? operands : ["echo"];
  if (marker) {
    const filled = (item: string): string[] => command.map((word) => word.replaceAll(marker, () => item));
    return runEach(call, (items.length > 0 ? items : [UNKNOWN]).map(filled));
  }
  const isOneAtATime = values("n max-args")[0] === "1" && items.length > 0;
  return runEach(call, isOneAtATime ? items.map((item) => [...command, item]) : [[...command, ...items]]);
}

function parallel(call: Invocation): void {
  const { operands } = parseOptions(call.args, "j jobs P n N S", true);
  const split = operands.indexOf(":::");
  const template = operands.slice(0, split < 0 ? undefined : split).join(" ");
  for (const item of split < 0 ? streamLines(call.input) : operands.slice(split + 1)) {
    const word = template ? shellWord(item) : item;
    call.shell(template.includes("{}") ? template.replaceAll("{}", () => word) : `${template} ${word}`);
  }
}

function shell(call: Invocation): Stream {
  const args = call.args.map((arg) => arg.replace(/^\+(?=[a-zA-Z]+$)/, "-"));
  const { operands: [first, ...rest], has, values } = parseOptions(args, "o O rcfile init-file", true);
  call.use("read", [...values("rcfile init-file"), call.variable("BASH_ENV") ?? ""]);
  const options = Object.fromEntries(values("O").map((name) => [`shopt ${name}`, "on"]));
  const run = (script: string, name: string, given: string[], input = call.input): Stream =>
    call.shell(script, { input, variables: { ...options, 0: name, "@": given } });
  if (has("c command")) return run(values("command")[0] ?? first ?? "", rest[0] ?? call.program, rest.slice(1));
  if (first === undefined || first === "-") return run(call.input(), call.program, rest, UNKNOWN_STREAM);
  if (has("s")) return run(call.input(), call.program, [first, ...rest], UNKNOWN_STREAM);
  call.use("read", first);
  if (!has("n")) call.treatAs([first, ...rest]);
  if (basename(first) === "kevin") return call.run(["kevin", ...rest]);
  const script = call.content(first);
  return script && !has("n") ? run(script(), first, rest) : UNKNOWN_STREAM;
}

/**
 * Judges a terminal multiplexer or benchmark tool. Each operand may be a whole command, or the operands may form one.
 */
function runsAnyOperand(call: Invocation): void {
  const { operands } = parseOptions(call.args, call.program === "screen" ? "S X p" : "t s n c L S");
  const words = operands.slice(call.program === "tmux" ? 1 : 0);
  for (const word of words) if (/\s/.test(word)) call.shell(word);
  call.run(words.filter((word) => word !== "Enter"));
}

/** Shells, and programs that run other programs. */
export const WRAPPERS: ProgramModels = {
  ...fromTable(WRAPPER_USAGES, (call, row) => unwrap(call, call.args, row)),
  env,
  "dotenv dotenv-cli env-cmd"(call): Stream {
    if (!parseOptions(call.args, "v c e f file", true).has("e f file h help version")) readDotenv(call);
    return unwrap(call, call.args, { valued: "v c", reads: "e f file" });
  },
  xargs,
  parallel,
  ssh: (call) =>
    unwrap(call.in(UNKNOWN), call.args, {
      valued: "b c D e I i J L l m O o p Q R S W w",
      reads: "F",
      writes: "E",
      leading: 1,
      joins: true,
    }),
  "sh bash zsh dash ksh mksh ash fish csh tcsh rbash": shell,
  "tmux screen hyperfine concurrently": runsAnyOperand,
  "at batch": (call) => call.shell(call.input(), { input: UNKNOWN_STREAM }),
  command(call): Stream {
    const { operands, has } = parseOptions(call.args, "", true);
    return has("v V") ? streamOfLines(() => operands) : call.run(operands);
  },
};
