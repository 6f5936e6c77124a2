/** One command with its assignments, words and redirects. @module */
import { basename } from "path";
import type { Assignment, Command } from "unbash";
import { judgeCompound } from "../command_rules.ts";
import { UNKNOWN } from "../unknown.ts";
import type { Context } from "./context.ts";
import { invoke } from "./invoke.ts";
import { redirected } from "./redirects.ts";
import { assigned, either, type Outcome, type State, valueOf } from "./state.ts";
import { Expander } from "./words.ts";

/** Makes an assignment in the expander's state, and gives the text assigned. */
function assign({ name, value, append, index }: Assignment, expander: Expander): string {
  if (index) expander.substitutions(index);
  const elements = value.type === "Word"
    ? [expander.text(value)]
    : value.elements.flatMap((w) => expander.fields(w)).map((text) => text.replace(/^\[[^\]]*\]=/, ""));
  const earlier = append || index ? valueOf(expander.state, name) ?? [] : [];
  const next = append && value.type === "Word" && !index
    ? [(earlier[0] ?? "") + elements[0]]
    : [...earlier, ...elements];
  expander.context.inquiry.budget.spend((next.length + expander.state.variables.size) >> 4);
  expander.state = assigned(expander.state, name, next);
  return next[0] ?? "";
}

/** Judges a command in one state. */
export function evaluateCommand(node: Command, state: State, context: Context): Outcome {
  const expander = new Expander(state, context);
  const argv = [...node.name ? [node.name] : [], ...node.args].flatMap((item) => {
    if (item.type === "Word") return expander.fields(item);
    const text = assign(item, expander);
    return [item.value.type === "Word" && !item.index ? `${item.name}=${text}` : item.name];
  });
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  judgeCompound(context.inquiry, () => context.source.slice(node.pos, node.end));
  const program = basename(argv[0] ?? "") || "shell";
  return redirected(node.redirects, expander, program, (inner) => {
    const before = expander.state;
    for (const assignment of assignments) assign(assignment, expander);
    if (argv.length === 0) {
      // `$(<file)` is the file's text.
      if (assignments.length === 0) inner.output.push(inner.input);
      return either(expander.state);
    }
    // The host's rules look an absolute path up by its last name.
    const words = [argv[0]!.startsWith("/") ? program : argv[0]!, ...argv.slice(1)];
    const plain = context.plainCommands.has(node) ? words : context.plain;
    const { ok, failed } = invoke(argv, expander.state, { ...inner, plain });
    const restored = (end: State): State =>
      end === expander.state ? before : assignments.reduce(
        (next, { name }) => assigned(next, name, ...before.variables.get(name) ?? [[UNKNOWN]]),
        end,
      );
    return { ok: ok.map(restored), failed: failed.map(restored) };
  });
}
