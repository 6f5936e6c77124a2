import { realOf } from "../paths/access.ts";
import { isKnown } from "../unknown.ts";
import type { Invocation } from "./invocation.ts";

/** Options whose value is text or a pattern, whatever it looks like. */
const NAMING =
  /^(-m|--(exclude|ignore|skip|message|title|body|description|reason|name|label|grep|filter|query|search|text|notes?|comment|subject|summary)(-(dir|pattern|glob))?|--[\w-]*[pP]atterns?)$/;
const CONTAINERS = /^(docker|podman|kubectl)$/;
const OUTPUT = /^(-o|--?(out|output|dest|destination|target|log|save)(-?(file|dir|directory|path|document))?)$/i;
const IN_PLACE = /^(-i|-I|-w|--(write|fix|in-?place)|fmt|format)$/;

/** The paths that an argument may hold: itself, `-fpath`, `file://path`, or any part between `=`, `@`, `,` and `:`. */
export function pathsIn(arg: string): string[] {
  if (arg.length > 4096 || arg.includes("\n") || /(^|=)(?!file)[a-z]+:\/\//.test(arg)) return [];
  const value = arg.replace(/^-[a-zA-Z](?=[./~])/, "").replace(/fileb?:\/\//, "");
  const parts = /\s/.test(value) ? [value.replace(/^[^=/]*=@?/, "")] : value.split(/[=@<,:;]/).slice(0, 16);
  return [...new Set([arg, ...parts])].filter((form) => /^[^-]/.test(form));
}

/** Any program may be a wrapper, so `sh -c` in its arguments counts, and so does a rule's program with its subcommand. */
function startedBy(call: Invocation): void {
  const { args, inquiry } = call;
  const shell = args.findIndex((arg, index) => /^(ba|z|da)?sh$/.test(arg) && /^-\w*c$/.test(args[index + 1] ?? ""));
  if (shell >= 0) return void call.run(args.slice(shell));
  for (const { tool, decision, specifier = "" } of inquiry.setting.policy.rules) {
    const [, program, subcommand] = tool === "Bash" && decision !== "allow" && /^([\w-]+) (\w[\w-]*)/.exec(specifier) ||
      [];
    const at = program ? args.indexOf(program) : -1;
    if (at >= 0 && args.includes(subcommand!, at)) call.amountsTo(args.slice(at));
  }
}

/**
 * A program that the guard has no model of. It is taken to read each file that its arguments name, and to write where
 * the usual options say so. A word that names nothing on disk is only a word.
 */
export function unlisted(call: Invocation): void {
  const { disk } = call.inquiry.fences;
  if (disk.isSealed(realOf(call, "."))) call.use("read", ".");
  // By custom, a wrapper's command follows a `--`.
  const rest = call.args.slice(call.args.indexOf("--") + 1 || Infinity);
  if (rest.length > 1 && /^[a-z][\w.-]*$/.test(rest[0]!)) call.run(rest);
  else if (!CONTAINERS.test(call.program)) startedBy(call);
  const edits = call.args.some((arg) => IN_PLACE.test(arg));
  for (const [index, arg] of call.args.entries()) {
    const option = /^(-[^=]+)=/.exec(arg)?.[1] ?? (arg.startsWith("-") ? "" : call.args[index - 1] ?? "");
    if (NAMING.test(option)) continue;
    for (const path of pathsIn(arg)) {
      const real = realOf(call, path);
      if (OUTPUT.test(option)) call.use("write", path);
      else if (disk.isSealed(real) || !isKnown(real) || disk.kind(real)) call.use(edits ? "write" : "read", path);
    }
  }
}
