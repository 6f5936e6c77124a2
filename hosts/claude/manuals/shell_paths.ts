import { resolve } from "path";
import { forEachChild, parse, type SyntaxNode } from "unbash";

interface ShellState {
  cwd: string;
  variables: Map<string, string>;
}

/** Programs whose arguments are only printed, even when they look like paths. */
const PRINTERS = ["echo", "printf"];
const SHELLS = ["sh", "bash", "zsh"];

/** Expands `~` and the known variables in a word, and cuts it at the first expansion that is not known. */
function expandWord(word: string, { cwd, variables }: ShellState): string {
  return word.replace(/^~(?=\/|$)/, "$HOME")
    .replace(/\$\{(\w+)\}|\$(\w+)/g, (text, braced, bare) => {
      const name = braced ?? bare;
      return name === "PWD" ? cwd : variables.get(name) ?? text;
    })
    .split(/[$`]/, 1)[0]!;
}

/**
 * The absolute paths that a shell command may use: each working directory, and each argument read as a path. It follows
 * `cd` and plain assignments, and skips comments, here-documents and text that is only printed.
 */
export function shellPaths(command: string, cwd: string, userHome: string): string[] {
  const paths = new Set<string>();
  const add = (word: string, shell: ShellState): string => {
    const path = resolve(shell.cwd, expandWord(word.replace(/^-[\w-]+=/, ""), shell));
    paths.add(path);
    return path;
  };
  const visit = (node: SyntaxNode, shell: ShellState): void => {
    const inner = node.type === "Subshell" || node.type === "CommandExpansion" ? { ...shell } : shell;
    forEachChild(node, (child) => visit(child, inner));
    if (node.type === "Assignment" && node.value.type === "Word") {
      shell.variables.set(node.name, expandWord(node.value.value, shell));
    }
    if (node.type === "Redirect" && node.target) add(node.target.value, shell);
    if (node.type === "For") node.wordlist?.forEach(({ value }) => add(value, shell));
    if (node.type !== "Command" || !node.name) return;
    const program = node.name.value;
    const words = node.args.flatMap((arg) => arg.type === "Word" ? arg.value : []);
    if (program === "cd" || program === "pushd") {
      shell.cwd = add(words.find((word) => !word.startsWith("-")) ?? "~", shell);
    } else if (SHELLS.includes(program) && /^-\w*c$/.test(words[0] ?? "")) visit(parse(words[1] ?? ""), { ...shell });
    else if (!PRINTERS.includes(program)) [".", program, ...words].forEach((word) => add(word, shell));
  };
  visit(parse(command), { cwd, variables: new Map([["HOME", userHome]]) });
  return [...paths];
}
