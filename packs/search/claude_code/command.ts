/** Recognises the search command in a shell command, and adds the trace ticket to it. @module */
import { forEachChild, parse, type SyntaxNode } from "unbash";
import { parseJson, valueAt } from "../../../home/json.ts";
import { COMMAND_WORDS, type CommandForm, commandForms, TICKET_VARIABLE } from "./command_forms.ts";

/** Whether and where a shell command runs the search. */
type CommandMatch =
  /** It is exactly the command that the skill shows. */
  | "exact"
  /** It starts with the search, so a variable put before it applies only to the search. */
  | "leading"
  /** The search comes later. The allow rules would pass it, but a variable put first would not reach it. */
  | "inside"
  | "unrelated";

/** Wrapper programs that Claude Code skips when it matches a permission rule. */
const WRAPPER = /^(?:timeout|time|nice|nohup|stdbuf|env|command|builtin|noglob|exec|xargs)$/;

/**
 * Whether a command is this form around exactly one JSON request. Valid JSON has no line that could end a here-document
 * or a here-string, but it can contain a `'`.
 */
function matchesForm(command: string, { before, after, forbidden }: CommandForm): boolean {
  const text = command.replace(/\n$/, "");
  if (!text.startsWith(before) || !text.endsWith(after)) return false;
  const body = text.slice(before.length, -after.length);
  return /^\{[^]*\}$/.test(body) && !forbidden?.test(body) && valueAt(parseJson(body), "version") === 1;
}

/** The offset of each simple command that runs the search, or -1 for one that runs it through a wrapper. */
function searchOffsets(node: SyntaxNode, program: string, found: number[] = []): number[] {
  if (node.type === "Command" && node.name) {
    const words = [node.name, ...node.suffix].flatMap((word) => word.type === "Word" ? [word.value] : []);
    const at = WRAPPER.test(words[0]!) ? words.indexOf(program) : 0;
    const isSearch = [program, ...COMMAND_WORDS].every((word, index) => words[at + index] === word);
    if (isSearch) found.push(at === 0 ? node.name.pos : -1);
  }
  forEachChild(node, (child) => void searchOffsets(child, program, found));
  return found;
}

/** Classifies a command of the `Bash` or `PowerShell` tool. `program` is the path of Kevin's launcher. */
export function classifyCommand(tool: string, command: string, program: string): CommandMatch {
  const { oneLine, hereDocument, powerShell } = commandForms(program);
  // PowerShell treats more characters than `'` as quotes, so its form is never "exact" and always needs approval.
  if (tool === "PowerShell") return matchesForm(command, powerShell) ? "leading" : "unrelated";
  if (matchesForm(command, oneLine) || matchesForm(command, hereDocument)) return "exact";
  const starts = searchOffsets(parse(command), program);
  if (starts.length === 0) return "unrelated";
  return starts.includes(command.search(/[^ \t]/)) ? "leading" : "inside";
}

/**
 * Sets the ticket variable for a command. The trace itself is in a file, so it neither lengthens the command line nor
 * shows in a process list. The prefixed command no longer matches any allow rule.
 */
export function withTicket(tool: string, command: string, ticket: string): string {
  if (tool !== "PowerShell") return `${TICKET_VARIABLE}=${ticket} ${command}`;
  // A PowerShell variable would persist after the call, so it is removed.
  return `$env:${TICKET_VARIABLE} = '${ticket}'\ntry {\n${command}\n} finally { Remove-Item Env:${TICKET_VARIABLE} }`;
}
