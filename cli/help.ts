/** The text of `--help`. @module */
import type * as z from "zod";
import { ACTION_GROUPS } from "../actions.ts";
import { listInWords } from "../home/text.ts";
import { HOST_NAMES, MANIFESTS } from "../hosts/mod.ts";
import type { Action } from "../policy/action.ts";
import { type CommandField, fieldsOf } from "./fields.ts";

type Row = [term: string, meaning: string];

const WIDTH = 100;

/** The help of the options that every command takes. */
export const COMMON_OPTION_ROWS: Row[] = [
  ["--home <dir>", "the home (default: the one that holds this folder)"],
  ["--json", "print one JSON value"],
  ["-y, --yes", "agree to the confirmation, and take the defaults"],
  ["-h, --help", "show this"],
];

/** The help of the option that only `kevin` itself takes. */
export const VERSION_ROW: Row = ["--version", "show Kevin's version"];

interface SeparateCommand {
  name: string;
  argument?: string;
  summary: string;
}

/** The commands that are not actions, by heading. `bin/kevin` starts each under its own role. */
export const SEPARATE_COMMANDS: Record<string, SeparateCommand[]> = {
  "Reaching outside": [{ name: "search", argument: "<query...>", summary: "Search the web." }],
  "Run by the hosts": [
    { name: "mcp", summary: "Serve Kevin's tools over MCP on standard input and output." },
    { name: "statusline", summary: "Print Claude Code's status line for the payload on standard input." },
    { name: "session-start", summary: "Hook: catch up on captures and brief a new session." },
    { name: "prompt-context", summary: "Hook: add to a prompt what memory plainly has to say about it." },
    { name: "session-capture", summary: "Hook: store what is new in a session's transcript." },
    { name: "guard", summary: "Hook: judge a tool call against the policy." },
  ],
};

function wrapped(text: string, indent: number): string {
  const lines = text.match(new RegExp(`\\S(?:.{0,${WIDTH - indent - 1}}(?=\\s|$)|\\S*)`, "g")) ?? [];
  return lines.join(`\n${" ".repeat(indent)}`);
}

function section(heading: string, rows: Row[]): string[] {
  const width = Math.max(16, ...rows.map(([term]) => term.length));
  const lines = rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${wrapped(meaning, width + 4)}`.trimEnd());
  return rows.length > 0 ? [`${heading}:\n${lines.join("\n")}`] : [];
}

function fieldRow({ key, option, schema, description = "", isOptional, isRest }: CommandField): Row {
  const choices = schema.type === "enum" ? ` (${(schema as z.ZodEnum).options.join(", ")})` : "";
  const name = key + (isRest ? "..." : "");
  if (!option) return [isOptional ? `[${name}]` : `<${name}>`, description + choices];
  return [
    `--${option}${schema.type === "boolean" ? "" : " <value>"}`,
    `${description}${choices}${isOptional ? "" : " (required)"}`,
  ];
}

/** The first sentence of an action's description. */
export function summaryOf({ description }: Action): string {
  return description.split(/(?<=\.)\s/)[0]!;
}

/** An action's arguments as its usage line shows them, such as `<id>` and `[words...]`. */
export function argumentTerms(action: Action): string[] {
  return fieldsOf(action).filter(({ option }) => !option).map((field) => fieldRow(field)[0]);
}

/** One row for each word that can follow `words`: a command's summary, or the commands under that word. */
export function commandRows(actions: Action[], words: string[]): Row[] {
  const wordAt = (action: Action, depth: number): string | undefined => action.command?.split(" ")[depth];
  const under = actions.filter((action) => action.command && words.every((word, at) => wordAt(action, at) === word));
  return [...Map.groupBy(under, (action) => wordAt(action, words.length)!)].map(([word, group]) => {
    const next = [...new Set(group.flatMap((action) => wordAt(action, words.length + 1) ?? []))];
    return [word, next.join(", ") || summaryOf(group[0]!)];
  });
}

/** The help of one command. */
export function commandHelp(action: Action): string {
  const fields = fieldsOf(action);
  const [args, options] = [false, true].map((is) => fields.filter(({ option }) => !!option === is).map(fieldRow));
  return [
    ["Usage: kevin", action.command, "[options]", ...argumentTerms(action)].join(" "),
    wrapped(action.description, 0),
    ...section("Arguments", args!),
    ...section("Options", [...options!, ...COMMON_OPTION_ROWS]),
  ].join("\n\n");
}

/** The help for `kevin`, a group such as `task`, or a separate command. Other words get `undefined`. */
export function groupHelp(words: string[]): string | undefined {
  const separate = Object.values(SEPARATE_COMMANDS).flat().find(({ name }) => name === words[0]);
  if (separate) {
    const protocol = separate.summary.startsWith("Hook") ? ` --hook-protocol=${HOST_NAMES.join("|")}` : "";
    return `Usage: kevin ${separate.name}${protocol} [--home <dir>]\n\n${separate.summary}`;
  }
  const usage = ["Usage: kevin", ...words, "<command> [options]"].join(" ");
  if (words.length > 0) {
    const rows = commandRows(Object.values(ACTION_GROUPS).flat(), words);
    return rows.length > 0 ? [usage, ...section("Commands", rows)].join("\n\n") : undefined;
  }
  return [
    usage,
    `A personal agent that remembers, inside ${listInWords(MANIFESTS.map(({ title }) => title), "and")}.`,
    ...Object.keys({ ...ACTION_GROUPS, ...SEPARATE_COMMANDS }).flatMap((heading) =>
      section(heading, [
        ...commandRows(ACTION_GROUPS[heading] ?? [], []),
        ...(SEPARATE_COMMANDS[heading] ?? []).map(({ name, summary }): Row => [name, summary]),
      ])
    ),
    ...section("Options", [...COMMON_OPTION_ROWS, VERSION_ROW]),
  ].join("\n\n");
}
