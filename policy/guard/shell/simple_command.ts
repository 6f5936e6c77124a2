/** Evaluates one command with its assignments, words and redirects. @module */
import { basename } from "path";
import type { Assignment, Command } from "unbash";
import { judgeCompound } from "../command_rules.ts";
import { UNKNOWN } from "../unknown.ts";
import type { ShellContext } from "./context.ts";
import { invoke } from "./invoke.ts";
import { withRedirects } from "./redirects.ts";
import { eitherStatus, type Outcome, type ShellState, valueOf, withVariable } from "./state.ts";
import { WordExpander } from "./words.ts";

/** Applies an assignment to the expander's state, and returns the assigned text. */
function assign({ name, value, append, index }: Assignment, expander: WordExpander): string {
  if (index) expander.substitutions(index);
  const elements = value.type === "Word"
    ? [expander.text(value)]
    : value.elements.flatMap((w) => expander.fields(w)).map((text) => text.replace(/^\[[^\]]*\]=/, ""));
  const earlier = append || index ? valueOf(expander.state, name) ?? [] : [];
  const next = append && value.type === "Word" && !index
    ? [(earlier[0] ?? "") + elements[0]]
    : [...earlier, ...elements];
  expander.context.check.budget.spend((next.length + expander.state.variables.size) >> 4);
  expander.state = withVariable(expander.state, name, next);
  return next[0] ?? "";
}

/** Judges a command in one state. */
export function evaluateCommand(node: Command, state: ShellState, context: ShellContext): Outcome {
  const expander = new WordExpander(state, context);
  const argv = [...node.name ? [node.name] : [], ...node.args].flatMap((item) => {
    if (item.type === "Word") return expander.fields(item);
    const text = assign(item, expander);
    return [item.value.type === "Word" && !item.index ? `${item.name}=${text}` : item.name];
  });
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  judgeCompound(context.check, () => context.source.slice(node.pos, node.end));
  const program = basename(argv[0] ?? "") || "shell";
  return withRedirects(node.redirects, expander, program, (inner) => {
    const before = expander.state;
    for (const assignment of assignments) assign(assignment, expander);
    if (argv.length === 0) {
      // A command with only a redirect prints its input, as in `$(<file)`.
      if (assignments.length === 0) inner.output.push(inner.input);
      return eitherStatus(expander.state);
    }
    // The host's prefix rules match an absolute program path by its base name.
    const words = [argv[0]!.startsWith("/") ? program : argv[0]!, ...argv.slice(1)];
    const plainWords = context.plainCommands.has(node) ? words : context.plainWords;
    const { ok, failed } = invoke(argv, expander.state, { ...inner, plainWords });
    const restored = (end: ShellState): ShellState =>
      end === expander.state ? before : assignments.reduce(
        (next, { name }) => withVariable(next, name, ...before.variables.get(name) ?? [[UNKNOWN]]),
        end,
      );
    return { ok: ok.map(restored), failed: failed.map(restored) };
  });
}
