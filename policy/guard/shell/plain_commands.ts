/** Finds the commands that are written plainly enough for a host's prefix rules to match them. @module */
import type { Command, ParsedScript, SyntaxNode, Word } from "unbash";

/** Bare text that the shell leaves as it is, and quoted text with nothing to expand or unescape. */
const PLAIN_WORD = /^(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\]*")+$/;

/** A program's name. The host's parser treats declarations such as `export` as syntax, and not as commands. */
const PLAIN_NAME = /^(?!(declare|typeset|export|readonly|local|unset|unsetenv)$)[\w./-]+$/;

function isPlainWord(node: SyntaxNode): node is Word {
  return node.type === "Word" && PLAIN_WORD.test(node.text) && !node.text.startsWith("=");
}

function commandsOf(node: SyntaxNode): (Command | undefined)[] {
  if (node.type === "Statement" && !node.background) return commandsOf(node.command);
  if (node.type === "AndOr") return node.commands.flatMap(commandsOf);
  if (node.type === "Pipeline" && node.prefixes.length === 0 && !node.operators.includes("|&")) {
    return node.commands.flatMap(commandsOf);
  }
  const isPlain = node.type === "Command" && node.prefix.length === 0 && PLAIN_NAME.test(node.name?.text ?? "") &&
    node.suffix.every(isPlainWord);
  return [isPlain ? node : undefined];
}

/**
 * Returns a script's commands if it has only literal words joined by `&&`, `||`, `;` and `|`. Anything else, even a
 * comment, hides all of its commands from prefix rules, and the set is then empty.
 */
export function plainCommands(script: ParsedScript, source: string): Set<Command> {
  const commands = script.commands.flatMap(commandsOf);
  if (script.errors?.length || !commands.every((command) => command !== undefined)) return new Set();
  const words = commands.flatMap((command) => [command.name!, ...command.suffix]);
  const gaps = [...words, { pos: source.length }].map(({ pos }, index) =>
    source.slice(words[index - 1]?.end ?? 0, pos)
  );
  return new Set(gaps.every((gap) => /^[ \t\n;&|]*$/.test(gap)) ? commands : []);
}
