import { Command, CommanderError } from "commander";
import { writeAll } from "../home/disk.ts";
import { UsageError } from "../home/error.ts";
import { findHome } from "../home/home.ts";
import { typedPath } from "../home/places.ts";
import { VERSION } from "../home/version.ts";
import type { Action } from "../operations/action.ts";
import { ACTION_GROUPS } from "../operations/actions.ts";
import { failureMessage, perform } from "../operations/perform.ts";
import { declareFields } from "./command.ts";
import { personTerminal, show } from "./terminal.ts";

/** The commands that `bin/kevin` starts under roles of their own. They are here for `--help`. */
const LAUNCHED: [name: string, summary: string, isHook: boolean][] = [
  ["search", "Search the web.", false],
  ["mcp", "Serve Kevin's tools over MCP on standard input and output.", false],
  ["statusline", "Print Claude Code's status line for the payload on standard input.", false],
  ["session-start", "Hook: catch up on captures and brief a new session.", true],
  ["session-capture", "Hook: store what is new in a session's transcript.", true],
  ["guard", "Hook: judge a tool call against the policy.", true],
];

async function run(action: Action, input: unknown, options: Record<string, unknown>): Promise<number> {
  const folder = options.home === undefined ? undefined : typedPath(String(options.home));
  const json = options.json === true;
  const output = await perform(action, input, {
    folder,
    root: findHome(folder ?? (Deno.env.get("CLAUDE_PROJECT_DIR") || Deno.cwd())),
    caller: "person",
    terminal: personTerminal({ yes: options.yes === true, json }),
    meta: {},
  });
  if (json) writeAll(Deno.stdout, `${JSON.stringify(output)}\n`);
  else show(Deno.stdout, action.print(output));
  return action.exitCode?.(output) ?? 0;
}

/** The command at a path of words, made if it is new. */
function commandAt(program: Command, words: string[], heading: string): Command {
  return words.reduce((parent, word) => {
    const existing = parent.commands.find((command) => command.name() === word);
    return existing ?? (parent === program ? parent.command(word).helpGroup(`${heading}:`) : parent.command(word));
  }, program);
}

/** Gives a command that only holds others their names as its summary. */
function summariseGroup(group: Command): void {
  if (!group.description()) group.summary(group.commands.map((command) => command.name()).join(", "));
  group.commands.forEach(summariseGroup);
}

/** Runs the `kevin` command, and gives its exit status: 0 done, 1 failed, 2 wrong usage. */
export async function main(args: string[]): Promise<number> {
  let status = 0;
  const program = new Command("kevin")
    .description("A personal agent that remembers, inside Claude Code and Codex.")
    .version(VERSION)
    .option("--home <dir>", "the home (default: the one that holds this folder)")
    .option("--json", "print one JSON value")
    .option("-y, --yes", "agree to the confirmation, and take the defaults")
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .helpCommand(false)
    .exitOverride();
  for (const [heading, actions] of Object.entries(ACTION_GROUPS)) {
    for (const action of actions) {
      if (!action.command) continue;
      const command = commandAt(program, action.command.split(" "), heading);
      const input = declareFields(command, action);
      command.description(action.description).summary(action.description.split(/(?<=\.)\s/)[0]!);
      command.action(async () => void (status = await run(action, input(), program.opts())));
    }
  }
  program.commands.forEach(summariseGroup);
  for (const [name, summary, isHook] of LAUNCHED) {
    const command = commandAt(program, [name], name === "search" ? "Reaching outside" : "Run by the hosts");
    if (isHook) command.option("--hook-protocol <host>", "the host whose payload is on standard input");
    command.description(summary).action(() => {
      throw new UsageError(`Put \`${name}\` first: kevin ${name} [options].`);
    });
  }
  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    show(Deno.stderr, `kevin: ${failureMessage(error)}`);
    return error instanceof UsageError ? 2 : 1;
  }
}
