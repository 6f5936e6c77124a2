import { realPathOf } from "../paths/access.ts";
import { isKnown } from "../unknown.ts";
import type { Invocation } from "./invocation.ts";

/** Options whose value is text or a pattern, even when it looks like a path. */
const TEXT_OPTIONS =
  /^(-m|--(exclude|ignore|skip|message|title|body|description|reason|name|label|grep|filter|query|search|text|notes?|comment|subject|summary)(-(dir|pattern|glob))?|--[\w-]*[pP]atterns?)$/;
const CONTAINERS = /^(docker|podman|kubectl)$/;
const OUTPUT_OPTIONS =
  /^(-o|--?(out|output|dest|destination|target|log|save)(-?(file|dir|directory|path|document))?)$/i;
const IN_PLACE_OPTIONS = /^(-i|-I|-w|--(write|fix|in-?place)|fmt|format)$/;

/** The paths that an argument may hold: itself, `-fpath`, `file://path`, or any part between `=`, `@`, `,` and `:`. */
export function pathsIn(arg: string): string[] {
  if (arg.length > 4096 || arg.includes("\n") || /(^|=)(?!file)[a-z]+:\/\//.test(arg)) return [];
  const value = arg.replace(/^-[a-zA-Z](?=[./~])/, "").replace(/fileb?:\/\//, "");
  const parts = /\s/.test(value) ? [value.replace(/^[^=/]*=@?/, "")] : value.split(/[=@<,:;]/).slice(0, 16);
  return [...new Set([arg, ...parts])].filter((form) => /^[^-]/.test(form));
}

/**
 * Any program may be a wrapper. This judges an `sh -c` among its arguments, or a program and subcommand that a rule
 * names.
 */
function judgeWrappedCommand(call: Invocation): void {
  const { args, check } = call;
  const shell = args.findIndex((arg, index) => /^(ba|z|da)?sh$/.test(arg) && /^-\w*c$/.test(args[index + 1] ?? ""));
  if (shell >= 0) return void call.run(args.slice(shell));
  for (const { tool, decision, specifier = "" } of check.config.policy.rules) {
    const [, program, subcommand] = tool === "Bash" && decision !== "allow" && /^([\w-]+) (\w[\w-]*)/.exec(specifier) ||
      [];
    const at = program ? args.indexOf(program) : -1;
    if (at >= 0 && args.includes(subcommand!, at)) call.treatAs(args.slice(at));
  }
}

/**
 * Judges a program that the guard has no model of. The guard assumes that it reads each existing file that its
 * arguments name, and that it writes where common output and in-place options say.
 */
export function judgeUnlisted(call: Invocation): void {
  const { disk } = call.check;
  if (disk.isUnreadable(realPathOf(call, "."))) call.use("read", ".");
  // By convention, a wrapper's command follows `--`.
  const rest = call.args.slice(call.args.indexOf("--") + 1 || Infinity);
  if (rest.length > 1 && /^[a-z][\w.-]*$/.test(rest[0]!)) call.run(rest);
  else if (!CONTAINERS.test(call.program)) judgeWrappedCommand(call);
  const edits = call.args.some((arg) => IN_PLACE_OPTIONS.test(arg));
  for (const [index, arg] of call.args.entries()) {
    const option = /^(-[^=]+)=/.exec(arg)?.[1] ?? (arg.startsWith("-") ? "" : call.args[index - 1] ?? "");
    if (TEXT_OPTIONS.test(option)) continue;
    for (const path of pathsIn(arg)) {
      const real = realPathOf(call, path);
      if (OUTPUT_OPTIONS.test(option)) call.use("write", path);
      else if (disk.isUnreadable(real) || !isKnown(real) || disk.kind(real)) call.use(edits ? "write" : "read", path);
    }
  }
}
