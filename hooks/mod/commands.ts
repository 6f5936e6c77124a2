/** The slash commands, and those of them that only relay to the CLI. @module */
import type { CommandSpec, EngineInterface, On } from "claude-code";
import { type Answer, kevin } from "./kevin.ts";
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

/** Each relayed command's words in the CLI, and how the typed text gets there. Only a note can be too long to be an argument. */
const RELAYED: Record<string, { words: string[]; text?: "stdin" | "argument" }> = {
  capture: { words: ["capture"], text: "stdin" },
  lesson: { words: ["lesson"], text: "stdin" },
  done: { words: ["task", "close"], text: "argument" },
  today: { words: ["today"] },
  recall: { words: ["recall"], text: "argument" },
};

const declared = new Set<string>();

/** Puts the commands in the slash menu. Each also answers in the middle of a turn. */
export async function declareCommands($: EngineInterface): Promise<void> {
  for (const command of COMMANDS) {
    // The host refuses a name that the user, or another plugin, has a command for. Theirs stays.
    await $.command.register({ ...command, immediate: true }).then(() => declared.add(command.name), () => {});
  }
}

/** Whether a command of this name is the mod's in this session. */
export function isOwn(command: string): boolean {
  return declared.has(command);
}

/** Whether the CLI answers this command. */
export function isRelayed(command: string): boolean {
  return isOwn(command) && command in RELAYED;
}

/** The CLI's answer to a relayed command. */
export async function relay($: EngineInterface, home: string, command: string, typed: string): Promise<Answer> {
  const { words, text } = RELAYED[command]!;
  if (!text) return await kevin($, home, words);
  if (typed === "") {
    return { exitCode: 2, text: `Usage: /${command} ${COMMANDS.find(({ name }) => name === command)?.argumentHint}` };
  }
  return await (text === "stdin" ? kevin($, home, words, typed) : kevin($, home, [...words, "--", typed]));
}

/** Answers the commands that the CLI has. */
export function relayCommands(on: On, home: string): void {
  on("command.run", { command: ["capture", "lesson", "done", "today", "recall"] }, async ($, e, next) => {
    if (!isOwn(e.command)) return next(e);
    const answer = await relay($, home, e.command, e.args.trim());
    // The answer is redacted, and lets the user go on with "start on the first of those".
    const context = answer.exitCode === 0 ? [`The user ran /${e.command}, and Kevin answered:\n${answer.text}`] : [];
    return { ...reply($, answer.text), exitCode: answer.exitCode, context };
  });
}
