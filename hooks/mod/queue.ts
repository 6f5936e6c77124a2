/** `/queue`: prompts that wait for the current task to end, and go one a turn. @module */
import type { EngineInterface, On, Timer } from "claude-code";
import { isOwn, isRelayed, relay } from "./commands.ts";
import { isMidTurn, reply } from "./reply.ts";

/** How often to look whether background subagents have gone without a report, as when the user stops them. */
const RECHECK_MS = 5000;

/** Lets a prompt that the user typed during a turn start first, since one handed to the host cannot be paused. */
const SETTLE_MS = 300;

const prompts: string[] = [];
let isPaused = false;
/** The host has been handed a prompt and has not yet started its turn. */
let isSending = false;
let timer: Timer | undefined;

/** What the band says of the queue, if anything waits. */
export function queueSummary(): string | undefined {
  if (prompts.length === 0) return undefined;
  return isPaused
    ? `Queue paused, ${prompts.length} waiting. It goes on after your next prompt, or on /queue resume.`
    : `Queue: ${prompts.length} waiting.`;
}

function listing(): string {
  const rows = prompts.map((prompt, index) => `${index + 1}. ${prompt.replaceAll("\n", "\n   ")}`);
  return [queueSummary() ?? "The queue is empty.", ...rows].join("\n");
}

function asCommand(text: string): { command: string; args: string } {
  const [, command = "", args = ""] = /^\/(\S+)\s*([^]*)/.exec(text) ?? [];
  return { command, args };
}

/** Hands one prompt to the host. Throws the reason if the host does not take it. */
async function send($: EngineInterface, home: string, text: string): Promise<void> {
  const { command, args } = asCommand(text);
  // The host does not call a mod's own hooks for a command that the mod runs.
  if (isRelayed(command)) return $.ui.log((await relay($, home, command, args)).text);
  const known = command ? await $.command.list() : [];
  const found = known.find(({ name }) => name === command) ?? known.find(({ name }) => name.endsWith(`:${command}`));
  if (found) return void await $.command.run({ command: found.name, args });
  // The host refuses a prompt that starts with a slash, as a path does.
  const { drop } = await $.prompt.submit({ text: text.replace(/^\//, "\u200B/"), asUser: true });
  if (drop !== undefined) throw new Error(drop);
}

/** A task that left subagents at work is not over: their reports start more turns. */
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

/** The host refuses a prompt from inside a hook, so the sending is left to a timer. */
function advanceAfter($: EngineInterface, home: string, ms: number): void {
  timer?.cancel();
  timer = $.clock.after(ms, () => void advance($, home));
}

function clear(): string {
  isPaused = false;
  return prompts.length > 0 ? `Dropped ${prompts.splice(0).length} from the queue.` : listing();
}

async function answer($: EngineInterface, typed: string): Promise<string> {
  if (typed === "clear") return clear();
  if (typed === "resume") isPaused = false;
  if (typed === "resume" || typed === "") return listing();
  const { command } = asCommand(typed);
  if (isOwn(command) && !isRelayed(command)) return `/${command} cannot be queued. It answers at once, also mid-turn.`;
  const place = prompts.push(typed);
  if (isPaused) return `Queued as number ${place}. ${queueSummary()}`;
  const waits = isMidTurn() || isSending || await hasSubagents($);
  return waits ? `Queued as number ${place}.` : "Nothing is running, so it goes now.";
}

/** Keeps the queue. */
export function holdQueue(on: On, home: string): void {
  on("command.run", { command: "queue" }, async ($, e, next) => {
    if (!isOwn(e.command)) return next(e);
    const text = await answer($, e.args.trim());
    advanceAfter($, home, 0);
    // The model must not read a prompt before its turn.
    return reply($, text, text.split("\n", 1)[0]);
  });
  on("turn.complete", {}, async ($, e, next) => {
    if (e.agentId !== undefined) return next(e);
    if (e.reason !== "answer") isPaused = prompts.length > 0;
    const result = await next(e);
    advanceAfter($, home, SETTLE_MS);
    return result;
  });
  // A turn that the user did not start, such as a background task's report, leaves a pause in place.
  on("prompt.submit", { origin: { kind: /^(composer|bridge|sdk)$/ } }, async ($, e, next) => {
    const entered = await next(e);
    if (entered.drop === undefined && isMidTurn()) isPaused = false;
    $.ui.invalidate("ui.render");
    return entered;
  });
  on("session.end", { reason: ["clear", "resume"] }, ($, e, next) => {
    // What waits was written for the conversation that ends here, unless the queue itself asked for a new one.
    if (!isSending && prompts.length > 0) $.ui.log(clear());
    $.ui.invalidate("ui.render");
    return next(e);
  });
}
