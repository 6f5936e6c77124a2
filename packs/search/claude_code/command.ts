/** The search command, as the skill renders it for Claude Code's shells, and as the hook knows it again. @module */
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { valueAt } from "../../../home/json.ts";
import { COMMAND_WORDS, type Form, forms, TICKET_VARIABLE } from "./command_forms.ts";

/** How a shell command stands to the search. */
export type Standing =
  /** The very command that the skill renders. */
  | "exact"
  /** It starts with the search, so a prefix reaches the search and nothing else. */
  | "leading"
  /** The search is further in, where the allow rules would pass it and a prefix would miss it. */
  | "inside"
  | "unrelated";

/** Programs that Claude Code looks through when it matches a rule. */
const WRAPPER = /^(?:timeout|time|nice|nohup|stdbuf|env|command|builtin|noglob|exec|xargs)$/;

/**
 * Whether a command is a form with one request in it. Valid JSON has no line that could end a here-document or a
 * here-string, but it can have a `'`.
 */
function fills(command: string, { before, after, forbidden }: Form): boolean {
  const text = command.replace(/\n$/, "");
  if (!text.startsWith(before) || !text.endsWith(after)) return false;
  const body = text.slice(before.length, -after.length);
  try {
    return /^\{[^]*\}$/.test(body) && !forbidden?.test(body) && valueAt(JSON.parse(body), "version") === 1;
  } catch {
    return false;
  }
}

/** Where each simple command that runs the search begins. */
function searchesIn(node: SyntaxNode, program: string, found: number[] = []): number[] {
  if (node.type === "Command" && node.name) {
    const words = [node.name, ...node.suffix].flatMap((word) => word.type === "Word" ? [word.value] : []);
    const at = WRAPPER.test(words[0]!) ? words.indexOf(program) : 0;
    const isSearch = [program, ...COMMAND_WORDS].every((word, index) => words[at + index] === word);
    if (isSearch) found.push(at === 0 ? node.name.pos : -1);
  }
  forEachChild(node, (child) => void searchesIn(child, program, found));
  return found;
}

/** How a command for the `Bash` or `PowerShell` tool stands to the search that `program` runs. */
export function standingOf(tool: string, command: string, program: string): Standing {
  const { oneLine, hereDocument, powerShell } = forms(program);
  // Claude Code has no rule for this form, and it is never answered `allow`: PowerShell has more quotes than `'`.
  if (tool === "PowerShell") return fills(command, powerShell) ? "leading" : "unrelated";
  if (fills(command, oneLine) || fills(command, hereDocument)) return "exact";
  const starts = searchesIn(parse(command), program);
  if (starts.length === 0) return "unrelated";
  return starts.includes(command.search(/[^ \t]/)) ? "leading" : "inside";
}

/**
 * The command with its trace's ticket. The trace itself waits in a file, so no command line grows with it and no
 * list of processes shows it. With the prefix, a command matches no allow rule.
 */
export function withTicket(tool: string, command: string, ticket: string): string {
  if (tool !== "PowerShell") return `${TICKET_VARIABLE}=${ticket} ${command}`;
  // PowerShell's variables outlast a call.
  return `$env:${TICKET_VARIABLE} = '${ticket}'\ntry {\n${command}\n} finally { Remove-Item Env:${TICKET_VARIABLE} }`;
}
