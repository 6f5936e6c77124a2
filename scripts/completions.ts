/**
 * The table from which `bin/complete` answers a Tab. A row has four cells with tabs between them:
 *
 * 1. The command so far, such as `kevin task`, or `*` for every command.
 * 2. What may follow it: a word, an option, or an argument as `#1`, `#2` or `#rest`.
 * 3. `command` for a word. For the others, the value: `text`, `file`, `folder`, `one a b`, `list a b`, or none.
 * 4. A description.
 * @module
 */
import type * as z from "zod";
import { type CommandField, fieldsOf, innermost } from "../cli/fields.ts";
import { commandRows, COMMON_OPTION_ROWS, SEPARATE_COMMANDS, VERSION_ROW } from "../cli/help.ts";
import { HOST_NAMES } from "../hosts/mod.ts";
import { SEARCH_HELP } from "../packs/search/command.ts";
import { RECENCIES, TIER_NAMES } from "../packs/search/request.ts";
import type { Action } from "../policy/action.ts";

type Row = [command: string, term: string, takes: string, description: string];

const oneOf = (values: readonly unknown[]): string => ["one", ...values].join(" ");

/** The values of the options that no action defines. */
const VALUES: Record<string, string> = {
  "--home": "folder",
  "--tier": oneOf(TIER_NAMES),
  "--recency": oneOf(RECENCIES),
};

function valueOf({ completes }: Action, { key, option, schema }: CommandField): string {
  const given = completes?.[key];
  if (given) return typeof given === "string" ? given : oneOf(given);
  if (schema.type === "boolean") return "";
  const item = schema.type === "array" ? innermost((schema as z.ZodArray<z.ZodType>).element) : schema;
  if (item.type !== "enum") return "text";
  return [option && item !== schema ? "list" : "one", ...(item as z.ZodEnum).options].join(" ");
}

function fieldRows(action: Action): Row[] {
  return fieldsOf(action).map((field, at) => {
    const term = field.option ? `--${field.option}` : field.isRest ? "#rest" : `#${at + 1}`;
    return [`kevin ${action.command}`, term, valueOf(action, field), field.description ?? ""];
  });
}

/** The rows of the words that can follow `words`, and of all the words after those. */
function wordRows(actions: Action[], words: string[]): Row[] {
  const longer = actions.filter(({ command }) => command!.split(" ").length > words.length);
  return commandRows(longer, words).flatMap(([word, summary]): Row[] => [
    [["kevin", ...words].join(" "), word, "command", summary],
    ...wordRows(longer, [...words, word]),
  ]);
}

/** The row of an option that a help text shows, such as `-y, --yes` or `--home <dir>`. */
function optionRow(command: string, [usage, description]: string[]): Row {
  const option = /--[\w-]+/.exec(usage!)![0];
  return [command, option, usage!.includes("<") ? VALUES[option] ?? "text" : "", description!];
}

function separateRows(): Row[] {
  const commands = Object.values(SEPARATE_COMMANDS).flat().flatMap(({ name, argument, summary }): Row[] => [
    ["kevin", name, "command", summary],
    ...argument ? [[`kevin ${name}`, "#rest", "text", ""] satisfies Row] : [],
    ...summary.startsWith("Hook")
      ? [[`kevin ${name}`, "--hook-protocol", oneOf(HOST_NAMES), "the host"] satisfies Row]
      : [],
  ]);
  const common = COMMON_OPTION_ROWS.map((row) => optionRow("*", row));
  const search = [...SEARCH_HELP.matchAll(/^ {2}(--\S+(?: <\w+>)?) +(.+)$/gm)]
    .map((match) => optionRow("kevin search", match.slice(1)))
    .filter(([, option]) => !common.some((row) => row[1] === option));
  return [...commands, ...search, optionRow("kevin", VERSION_ROW), ...common];
}

/** The table's text. */
export function completionTable(actions: readonly Action[]): string {
  const commands = actions.filter(({ command }) => command);
  return [...wordRows(commands, []), ...commands.flatMap(fieldRows), ...separateRows()]
    .map((row) => `${row.map((cell) => cell.replace(/[\s\p{Cc}]+/gu, " ")).join("\t")}\n`).join("");
}
