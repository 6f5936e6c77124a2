import type { Redirection } from "unbash";
import { type Accessor, judgeAccess, realPathOf } from "../paths/access.ts";
import { type Stream, UNKNOWN_STREAM } from "../unknown.ts";
import { captureOutput, type ShellContext } from "./context.ts";
import type { Outcome } from "./state.ts";
import type { WordExpander } from "./words.ts";

/** Returns what the command has written to a file so far, or `input` if the path names standard input. */
export function contentOf(accessor: Accessor, path: string, input: Stream): Stream | undefined {
  if (/^(-|\/dev\/(stdin|fd\/\d)|\/proc\/self\/fd\/\d)$/.test(path)) return input;
  return accessor.check.disk.written.get(realPathOf(accessor, path));
}

/** Judges a command's redirects, then runs `work` with the input and output that they give it. */
export function withRedirects(
  redirects: readonly Redirection[],
  expander: WordExpander,
  program: string,
  work: (context: ShellContext) => Outcome,
): Outcome {
  const { context, state } = expander;
  const accessor = { check: context.check, program, cwd: state.cwd };
  let input = context.input;
  let destination: { path: string; earlier?: Stream } | undefined;
  for (const redirect of redirects) {
    if (redirect.type === "HereDoc") {
      const { parts, text } = redirect.body;
      const unescaped = redirect.delimiter?.quoted ? text : text.replace(/\\([$`\\])|\\\n/g, "$1");
      const body = parts ? expander.quoted(parts) : unescaped;
      input = () => body;
    } else if (redirect.type === "HereString") {
      const text = redirect.target ? expander.text(redirect.target) : "";
      input = () => `${text}\n`;
    } else {
      const { operator, target, descriptor } = redirect;
      for (const path of target ? expander.fields(target) : []) {
        if (operator.endsWith("&") && /^(\d+-?|-)$/.test(path)) continue;
        judgeAccess(accessor, operator.includes(">") ? "write" : "read", path);
        if (operator.startsWith("<")) {
          judgeAccess(accessor, "read", path);
          input = contentOf(accessor, path, input) ?? UNKNOWN_STREAM;
        } else if (descriptor?.type !== "FileDescriptor" || descriptor.value === 1) {
          const earlier = operator.endsWith(">>") ? contentOf(accessor, path, input) : undefined;
          destination = { path: realPathOf(accessor, path), earlier };
        }
      }
    }
  }
  if (!destination) return work({ ...context, input });
  let outcome: Outcome;
  const { path, earlier } = destination;
  const printed = captureOutput({ ...context, input }, (inner) => {
    if (earlier) inner.output.push(earlier);
    outcome = work(inner);
  });
  if (path !== "/dev/null") context.check.disk.written.set(path, printed);
  return outcome!;
}
