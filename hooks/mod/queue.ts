/** `/queue`: holds prompts until the current task ends, then sends one in each turn. @module */
import type { EngineInterface, On, Timer } from "claude-code";
import { isRegistered, isRelayed, relay } from "./commands.ts";
import { isMidTurn, reply } from "./reply.ts";

/** How often to check for background subagents that ended without a report, as when the user stops them. */
const RECHECK_MS = 5000;

/**
 * The delay after a turn. It lets a prompt that the user typed during the turn start first, because a queued prompt
 * cannot be taken back once the host has it.
 */
const AFTER_TURN_MS = 300;

const prompts: string[] = [];
let isPaused = false;
/** Whether the host has been handed a prompt and has not yet started its turn. */
let isSending = false;
let timer: Timer | undefined;

/** The queue's line in the band, or `undefined` when the queue is empty. */
export function queueSummary(): string | undefined {
  if (prompts.length === 0) return undefined;
  return isPaused
    ? `Queue paused, ${prompts.length} waiting. It goes on after your next prompt, or on /queue resume.`
    : `Queue: ${prompts.length} waiting.`;
}

function describeQueue(): string {
  const rows = prompts.map((prompt, index) => `${index + 1}. ${prompt.replaceAll("\n", "\n   ")}`);
  return [queueSummary() ?? "The queue is empty.", ...rows].join("\n");
}

function parseCommand(text: string): { command: string; args: string } {
  const [, command = "", args = ""] = /^\/(\S+)\s*([^]*)/.exec(text) ?? [];
  return { command, args };
}

/** Hands one prompt to the host. Throws the reason if the host does not take it. */
async function send($: EngineInterface, home: string, text: string): Promise<void> {
  const { command, args } = parseCommand(text);
  // The host does not call a mod's own hooks for a command that the mod runs.
  if (isRelayed(command)) return $.ui.log((await relay($, home, command, args)).text);
  const known = command ? await $.command.list() : [];
  const found = known.find(({ name }) => name === command) ?? known.find(({ name }) => name.endsWith(`:${command}`));
  if (found) return void await $.command.run({ command: found.name, args });
  // The host refuses a prompt that starts with a slash, such as a path, so a zero-width space goes before it.
  const { drop } = await $.prompt.submit({ text: text.replace(/^\//, "\u200B/"), asUser: true });
  if (drop !== undefined) throw new Error(drop);
}

/** Whether any subagent is running. If one is, the task is not over, because its report will start another turn. */
async function hasSubagents($: EngineInterface): Promise<boolean> {
  return (await $.agent.list()).some(({ kind, taskStatus }) => kind === "local_agent" && taskStatus === "running");
}

async function advance($: EngineInterface, home: string): Promise<void> {
  const isDue = (): boolean => !isMidTurn() && !isSending && !isPaused && prompts.length > 0;
  while (isDue()) {
    if (await hasSubagents($)) {
      advanceAfter($, home, RECHECK_MS);
      break;
    }
    if (!isDue()) break;
    const text = prompts.shift()!;
    isSending = true;
    $.ui.invalidate("ui.render");
    try {
      await send($, home, text);
    } catch (error) {
      prompts.unshift(text);
      isPaused = true;
      $.ui.log(`The queue's next prompt was refused: ${error instanceof Error ? error.message : error}`);
    }
    isSending = false;
  }
  $.ui.invalidate("ui.render");
}

/** Sends the next prompts after a delay. The host refuses a prompt from inside a hook, so this needs a timer. */
function advanceAfter($: EngineInterface, home: string, ms: number): void {
  timer?.cancel();
  timer = $.clock.after(ms, () => void advance($, home));
}

function clear(): string {
  isPaused = false;
  return prompts.length > 0 ? `Dropped ${prompts.splice(0).length} from the queue.` : describeQueue();
}

async function answerQueueCommand($: EngineInterface, typed: string): Promise<string> {
  if (typed === "clear") return clear();
  if (typed === "resume") isPaused = false;
  if (typed === "resume" || typed === "") return describeQueue();
  const { command } = parseCommand(typed);
  if (isRegistered(command) && !isRelayed(command)) {
    return `/${command} cannot be queued. It answers at once, also mid-turn.`;
  }
  const place = prompts.push(typed);
  if (isPaused) return `Queued as number ${place}. ${queueSummary()}`;
  const waits = isMidTurn() || isSending || await hasSubagents($);
  return waits ? `Queued as number ${place}.` : "Nothing is running, so it goes now.";
}

/** Adds the hooks that answer `/queue`, and that advance, pause and clear the queue. */
export function runQueue(on: On, home: string): void {
  on("command.run", { command: "queue" }, async ($, e, next) => {
    if (!isRegistered(e.command)) return next(e);
    const text = await answerQueueCommand($, e.args.trim());
    advanceAfter($, home, 0);
    // Only the first line is recorded, because the rest lists prompts that the model must not read yet.
    return reply($, text, text.split("\n", 1)[0]);
  });
  on("turn.complete", {}, async ($, e, next) => {
    if (e.agentId !== undefined) return next(e);
    if (e.reason !== "answer") isPaused = prompts.length > 0;
    const result = await next(e);
    advanceAfter($, home, AFTER_TURN_MS);
    return result;
  });
  // Only the user's own prompt resumes a paused queue. A turn started by a background task's report does not.
  on("prompt.submit", { origin: { kind: /^(composer|bridge|sdk)$/ } }, async ($, e, next) => {
    const entered = await next(e);
    if (entered.drop === undefined && isMidTurn()) isPaused = false;
    $.ui.invalidate("ui.render");
    return entered;
  });
  on("session.end", { reason: ["clear", "resume"] }, ($, e, next) => {
    // Queued prompts were meant for the conversation that is ending, unless the queue itself sent the command.
    if (!isSending && prompts.length > 0) $.ui.log(clear());
    $.ui.invalidate("ui.render");
    return next(e);
  });
}
