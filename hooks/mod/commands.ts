/** Registers the slash commands, and answers those that only relay to the CLI. @module */
import type { CommandSpec, EngineInterface, On } from "claude-code";
import { type CliResult, runKevin } from "./kevin.ts";
import { reply } from "./reply.ts";

const COMMANDS: CommandSpec[] = [
  { name: "capture", argumentHint: "<text>", description: "Save a note to Kevin's memory" },
  { name: "lesson", argumentHint: "<text>", description: "Save a correction or preference for every later session" },
  { name: "done", argumentHint: "<task id>", description: "Close a task" },
  { name: "today", description: "Show what is due, blocked and next" },
  { name: "recall", argumentHint: "<question>", description: "Search Kevin's memory" },
  { name: "manuals", description: "List the repository manuals that this session has been given" },
  { name: "queue", argumentHint: "[prompt | clear | resume]", description: "Send a prompt when the current task ends" },
];

/**
 * The CLI command behind each relayed slash command, and how the typed text is passed to it. A note or a lesson can be
 * too long for an argument, so it goes on standard input.
 */
const RELAYED: Record<string, { words: string[]; text?: "stdin" | "argument" }> = {
  capture: { words: ["capture"], text: "stdin" },
  lesson: { words: ["lesson"], text: "stdin" },
  done: { words: ["task", "close"], text: "argument" },
  today: { words: ["today"] },
  recall: { words: ["recall"], text: "argument" },
};

const registered = new Set<string>();

/** Puts the commands in the slash menu. They are `immediate`, so they also answer in the middle of a turn. */
export async function registerCommands($: EngineInterface): Promise<void> {
  for (const command of COMMANDS) {
    // The host refuses a name that the user or another plugin already has a command for, and that command stays.
    await $.command.register({ ...command, immediate: true }).then(() => registered.add(command.name), () => {});
  }
}

/** Whether the mod registered this command in this session. */
export function isRegistered(command: string): boolean {
  return registered.has(command);
}

/** Whether the CLI answers this command. */
export function isRelayed(command: string): boolean {
  return isRegistered(command) && command in RELAYED;
}

/** Runs a relayed command in the CLI. `typed` is the text after the command's name. */
export async function relay($: EngineInterface, home: string, command: string, typed: string): Promise<CliResult> {
  const { words, text } = RELAYED[command]!;
  if (!text) return await runKevin($, home, words);
  if (typed === "") {
    return { exitCode: 2, text: `Usage: /${command} ${COMMANDS.find(({ name }) => name === command)?.argumentHint}` };
  }
  return await (text === "stdin" ? runKevin($, home, words, typed) : runKevin($, home, [...words, "--", typed]));
}

/** Adds the hook that answers the relayed commands. */
export function relayCommands(on: On, home: string): void {
  on("command.run", { command: ["capture", "lesson", "done", "today", "recall"] }, async ($, e, next) => {
    if (!isRegistered(e.command)) return next(e);
    const answer = await relay($, home, e.command, e.args.trim());
    // The model gets the answer too, so that the user can refer to it. The CLI has already redacted it.
    const context = answer.exitCode === 0 ? [`The user ran /${e.command}, and Kevin answered:\n${answer.text}`] : [];
    return { ...reply($, answer.text), exitCode: answer.exitCode, context };
  });
}
