/** `deno task reference`: rewrites the list of commands and tools in `docs/reference.md` from the actions. @module */
import { ACTION_GROUPS } from "../actions.ts";
import { argumentTerms, SEPARATE_COMMANDS, summaryOf } from "../cli/help.ts";
import type { Action } from "../policy/action.ts";

const START = "<!-- `deno task reference` writes from here. -->";
const END = "<!-- It writes to here. -->";

/** A summary without the details that follow its main clause. */
function mainClause(summary: string): string {
  return /^[^,:]+(?=: |, (?:as|for|such as|when|which|with|the|\w+ing|\w+ (?:\w+ )?first)\b)/.exec(summary)?.[0] ??
    summary.replace(/\.$/, "");
}

function row(command: string | undefined, { tool, asks }: Partial<Action>, summary: string): string {
  const cells = [command ? `\`${command}\`` : "", tool ? `\`${tool}\`${asks ? "†" : ""}` : "", mainClause(summary)];
  return `|${cells.map((cell) => cell.replaceAll("|", "\\|")).join("|")}|`;
}

/** A command and a tool that are separate actions share a row if it would say the same of both. */
function actionRows(actions: Action[]): string[] {
  const twinOf = (action: Action): Action | undefined =>
    actions.find((other) =>
      !other.command !== !action.command && !other.tool !== !action.tool &&
      mainClause(summaryOf(other)) === mainClause(summaryOf(action))
    );
  return actions.filter((action) => action.command || !twinOf(action)).map((action) => {
    const usage = action.command && [action.command, ...argumentTerms(action)].join(" ");
    return row(usage, twinOf(action) ?? action, summaryOf(action));
  });
}

function tables(): string[] {
  return Object.entries(ACTION_GROUPS).map(([heading, actions]) => {
    const separate = (SEPARATE_COMMANDS[heading] ?? []).map(({ name, argument, summary }) =>
      row(argument ? `${name} ${argument}` : name, {}, summary)
    );
    return [`### ${heading}\n`, "|Command|Tool|Does|", "|-|-|-|", ...actionRows(actions), ...separate].join("\n");
  });
}

/** The page, with the text between its two markers made from today's actions. */
export function withCommandList(page: string): string {
  const [start, end] = [page.indexOf(START), page.indexOf(END)];
  if (start < 0 || end < start) throw new Error(`The reference needs the line ${START} and, after it, ${END}`);
  // The formatter would pad the cells, and one longer row would then change every line of its table.
  const list = [START, "<!-- deno-fmt-ignore-start -->", ...tables(), "<!-- deno-fmt-ignore-end -->", ""];
  return page.slice(0, start) + list.join("\n\n") + page.slice(end);
}

if (import.meta.main) {
  const page = new URL("../docs/reference.md", import.meta.url);
  Deno.writeTextFileSync(page, withCommandList(Deno.readTextFileSync(page)));
}
