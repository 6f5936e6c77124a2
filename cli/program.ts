import { parseArgs } from "node:util";
import { UsageError } from "../home/error.ts";
import { findHome } from "../home/home.ts";
import { linkOf } from "../home/links.ts";
import { typedPath } from "../home/places.ts";
import { VERSION } from "../home/version.ts";
import { MANIFESTS } from "../hosts/mod.ts";
import { failureMessage, perform } from "../operations/perform.ts";
import type { Action, Call } from "../policy/action.ts";
import { COMMON_OPTIONS, escapeDashedText, readInput } from "./fields.ts";
import { personTerminal, show, showJson } from "./terminal.ts";

type Options = Record<string, unknown>;

/** Building every schema takes as long as starting Deno, so the most frequent commands load only their own. */
const FREQUENT_COMMANDS = new Map<string | undefined, () => Promise<Action[]>>([
  ["task", async () => (await import("../tasks/actions.ts")).TASK_ACTIONS],
  ["today", async () => (await import("../operations/today/actions.ts")).TODAY_ACTIONS],
  ["recall", async () => (await import("../packs/recall_actions.ts")).RECALL_ACTIONS],
  ["capture", async () => (await import("../knowledge/notes/actions.ts")).CAPTURE_ACTIONS],
  ["lesson", async () => (await import("../knowledge/lessons/actions.ts")).LESSON_ACTIONS],
  ["server", async () => (await import("../setup/servers/actions.ts")).SERVER_ACTIONS],
]);

/** The action whose command these words start with. */
async function findCommand(words: string[]): Promise<Action | undefined> {
  const actions = await FREQUENT_COMMANDS.get(words[0])?.() ?? (await import("../actions.ts")).ACTIONS;
  return actions.find(({ command }) => command?.split(" ").every((word, at) => words[at] === word));
}

/** The folder that the host was launched in, when a host runs this command, and otherwise the current one. */
function launchFolder(): string {
  return MANIFESTS.map(({ launchVariable }) => launchVariable && Deno.env.get(launchVariable)).find(Boolean) ||
    Deno.cwd();
}

/**
 * The home and project that a command is for. A link comes before a home's marker, because a linked repository can
 * contain any file. With `--home`, the current folder's project applies only if it is linked to that home.
 */
function placeOf(given: string | undefined): Pick<Call, "root" | "project"> {
  const folder = given ?? launchFolder();
  const link = linkOf(folder);
  if (link) return { root: findHome(link.home), project: link.project };
  const root = findHome(folder);
  const here = given === undefined ? undefined : linkOf(launchFolder());
  return { root, project: here?.home === root ? here?.project : undefined };
}

async function run(action: Action, input: unknown, options: Options): Promise<number> {
  const folder = typeof options.home === "string" ? typedPath(options.home) : undefined;
  const json = options.json === true;
  const output = await perform(action, input, {
    folder,
    ...placeOf(folder),
    caller: "person",
    terminal: personTerminal({ yes: options.yes === true, json }),
    meta: {},
    tools: async () => (await import("../actions.ts")).TOOLS,
  });
  if (json) showJson(output);
  else show(Deno.stdout, action.print(output));
  await action.runsUntil?.(output);
  return action.exitCode?.(output) ?? 0;
}

/** Prints help for words that are not a command. The status is 2 unless help or the version was asked for. */
async function showGroupHelp(words: string[], { help, version }: Options): Promise<number> {
  if (words.length === 0 && version) return show(Deno.stdout, VERSION), 0;
  const { groupHelp } = await import("./help.ts");
  let known = words.length;
  while (groupHelp(words.slice(0, known)) === undefined) known--;
  const isWanted = help === true && known === words.length;
  if (known < words.length) show(Deno.stderr, "kevin: There is no such command.\n");
  show(isWanted ? Deno.stdout : Deno.stderr, groupHelp(words.slice(0, known))!);
  return isWanted ? 0 : 2;
}

/** Runs the `kevin` command, and gives its exit status: 0 done, 1 failed, 2 wrong usage. */
export async function main(args: string[]): Promise<number> {
  const loosely = parseArgs({ args: escapeDashedText(args), options: COMMON_OPTIONS, strict: false });
  const action = await findCommand(loosely.positionals);
  if (!action) return await showGroupHelp(loosely.positionals.slice(0, 3), loosely.values);
  try {
    if (loosely.values.help) {
      show(Deno.stdout, (await import("./help.ts")).commandHelp(action));
      return 0;
    }
    return await run(action, readInput(action, args), loosely.values);
  } catch (error) {
    show(Deno.stderr, `kevin: ${failureMessage(error)}`);
    return error instanceof UsageError ? 2 : 1;
  }
}
