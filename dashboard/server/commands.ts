/** The commands that the served app may run, and what it says after each. @module */
import * as z from "zod";
import { UsageError } from "../../home/error.ts";
import { clip } from "../../home/text.ts";
import { dueText, type Task } from "../../tasks/task.ts";
import type { Library } from "../library/library.ts";

/** What a form or a button sends. */
export const COMMAND_REQUEST = z.strictObject({
  command: z.string(),
  input: z.record(z.string(), z.unknown()),
  version: z.string().optional(),
});

export type CommandRequest = z.output<typeof COMMAND_REQUEST>;

/** What the page is told of a command. */
export interface CommandReply {
  message: string;
  /** The view of what it made. */
  address?: string;
  /** Whether that view takes the place of the one on show. */
  replacesView?: boolean;
  /** Whether a refused command would go ahead with `force`. */
  canForce?: boolean;
  /** The command that takes it back. */
  undo?: CommandRequest;
}

/** The parts of a command's result that a reply uses. */
export interface Outcome {
  id: string;
  path: string;
  status?: string;
  project?: string;
  next?: Task;
  notices?: string[];
  pinned?: boolean;
  duplicate?: boolean;
  warning?: string;
}

/** Each command's message. No other command can be run from the page. */
const MESSAGES: Record<string, (outcome: Outcome) => string> = {
  "task add": ({ id, project }) => `Added ${id} to ${project}.`,
  "task move": ({ id, project }) => `Moved ${id} to ${project}.`,
  "task update": ({ id }) => `Saved ${id}.`,
  "task tick": ({ id }) => `Saved ${id}.`,
  "task thread": () => "Added the note.",
  "task close": ({ id, status }) => `${status === "cancelled" ? "Cancelled" : "Closed"} ${id}.`,
  "task reopen": ({ id }) => `Reopened ${id}.`,
  "lesson": ({ duplicate }) => duplicate ? "That is already a lesson." : "Saved, for every later session.",
  "lessons pin": ({ pinned }) => pinned ? "Pinned." : "Unpinned.",
  "lessons merge": () => "Saved the lesson.",
  "lessons retire": () => "Retired the lesson.",
  "pages edit": () => "Saved the page.",
};

/** Refuses a command that the page has no control for. */
export function requireOffered(command: string): void {
  if (!Object.hasOwn(MESSAGES, command)) throw new UsageError(`The dashboard cannot run "${clip(command, 60)}".`);
}

/** A command's message without the sentences that name one of its options. */
function withoutOptions(message: string): string {
  return message.split(/(?<=[.?]) /).filter((sentence) => !sentence.endsWith(" for the tool).")).join(" ");
}

/** The reply to a command that failed with this message. */
export function refusalReply(message: string): CommandReply {
  return { message: withoutOptions(message), canForce: message.includes("(force for the tool)") };
}

/** The reply to a command that succeeded, given the library before and after it. */
export function replyTo(
  { command, input }: CommandRequest,
  outcome: Outcome,
  before: Library,
  after: Library,
): CommandReply {
  const status = command === "task close" ? before.tasks.byId.get(`${input.id}`)?.task.status : undefined;
  const { next, notices = [], warning } = outcome;
  const made = after.byPath.get(outcome.path) ?? after.tasks.byId.get(outcome.id);
  const sentences = [MESSAGES[command]!(outcome), next && `The next is due ${dueText(next)}.`, ...notices, warning];
  return {
    message: sentences.map((text) => withoutOptions(text ?? "")).filter(Boolean).join(" "),
    address: ["task add", "lesson", "lessons merge"].includes(command) ? made?.address : undefined,
    replacesView: command === "lessons merge",
    undo: status && { command: "task update", input: { id: outcome.id, status } },
  };
}
