import type { Redirection } from "unbash";
import { type Actor, judgeAccess, realOf } from "../paths/access.ts";
import { type Stream, UNKNOWN_STREAM } from "../unknown.ts";
import { captured, type Context } from "./context.ts";
import type { Outcome } from "./state.ts";
import type { Expander } from "./words.ts";

/** What the command has put in a file so far, or what its standard input holds, if the path names that. */
export function contentOf(actor: Actor, path: string, input: Stream): Stream | undefined {
  if (/^(-|\/dev\/(stdin|fd\/\d)|\/proc\/self\/fd\/\d)$/.test(path)) return input;
  return actor.inquiry.fences.disk.written.get(realOf(actor, path));
}

/** Judges a command's redirects, then runs `work` with the input and output that they give it. */
export function redirected(
  redirects: readonly Redirection[],
  expander: Expander,
  program: string,
  work: (context: Context) => Outcome,
): Outcome {
  const { context, state } = expander;
  const actor = { inquiry: context.inquiry, program, cwd: state.cwd };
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
        judgeAccess(actor, operator.includes(">") ? "write" : "read", path);
        if (operator.startsWith("<")) {
          judgeAccess(actor, "read", path);
          input = contentOf(actor, path, input) ?? UNKNOWN_STREAM;
        } else if (descriptor?.type !== "FileDescriptor" || descriptor.value === 1) {
          const earlier = operator.endsWith(">>") ? contentOf(actor, path, input) : undefined;
          destination = { path: realOf(actor, path), earlier };
        }
      }
    }
  }
  if (!destination) return work({ ...context, input });
  let outcome: Outcome;
  const { path, earlier } = destination;
  const printed = captured({ ...context, input }, (inner) => {
    if (earlier) inner.output.push(earlier);
    outcome = work(inner);
  });
  if (path !== "/dev/null") context.inquiry.fences.disk.written.set(path, printed);
  return outcome!;
}
