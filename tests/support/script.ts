import { globSync } from "node:fs";
import { eventually } from "./eventually.ts";
import type { Machine } from "./machine.ts";

/** A step that the model takes by calling one of the host's tools. Relative paths start at the launch folder. */
export type Action =
  /** A shell command. `escalate` asks to run it outside the sandbox. */
  | { shell: string; escalate?: boolean }
  /** A tool of Kevin's MCP server, or of the other `server`, by its bare name. */
  | { tool: string; input?: object; server?: string }
  /** Loads a skill, by its bare name, as the model would. The result holds its text. */
  | { skill: string; args?: string }
  /** Creates or replaces a file with the host's own editing tool. */
  | { write: string; text: string }
  /** Reads a file with Claude Code's Read, or with `cat` on Codex, which has no such tool. */
  | { read: string }
  /** Any tool, by the host's name for it. On Codex a string input makes a freeform call. */
  | { call: string; input: object | string; namespace?: string }
  /** Reports a full context, so that the host compacts before the next step. */
  | { compact: true };

/** One reply of the scripted model. */
export type Step =
  | Action
  /** Answers, which ends the turn. A script that runs out says "Done." */
  | { say: string }
  /** Starts a subagent with this task and script, and waits for it. */
  | { subagent: string; script: Step[] }
  /** Sends SIGKILL to the host's process group while it waits for this reply. */
  | { kill: true }
  /** Is replaced by the steps that it returns, if any. The host waits for as long as it takes. */
  | ((results: string[]) => Step | Step[] | void | Promise<Step | Step[] | void>);

/** A step that keeps the host waiting for the model. */
export interface Hold {
  step: Step;
  /** Settles once the host is waiting at the step. */
  reached: Promise<void>;
  release(): void;
}

/** Makes a step that holds until the test releases it. */
export function hold(): Hold {
  const reached = Promise.withResolvers<void>();
  const released = Promise.withResolvers<void>();
  return { step: () => (reached.resolve(), released.promise), reached: reached.promise, release: released.resolve };
}

/** A step that waits until a turn with `text` is in a transcript, in a host's default folder. */
export function untilOnDisk({ userHome }: Machine, text: string): Step {
  const isTurn = (line: string): boolean =>
    line.includes(JSON.stringify(text).slice(1, -1)) &&
    /"type":"(user|assistant|gemini|UserMessage|AgentMessage)"/.test(line);
  const isInDatabase = (): boolean =>
    globSync(`${userHome}/.local/share/opencode/*.db-wal`).some((file) => Deno.readTextFileSync(file).includes(text));
  const isWritten = (): boolean =>
    isInDatabase() ||
    globSync([".claude/projects/**/*.jsonl", ".codex/sessions/**/*.jsonl", ".gemini/tmp/*/chats/*.jsonl"], {
      cwd: userHome,
    })
      .some((file) => Deno.readTextFileSync(`${userHome}/${file}`).split("\n").some(isTurn));
  return async () => void await eventually(isWritten, () => `No transcript came to hold "${text}".`);
}

/** The JSON object in an MCP tool's result, without the lines that a host puts around it. */
// deno-lint-ignore no-explicit-any
export function toolJson(result: string | undefined = ""): any {
  const json = result.match(/^\{.*\}$/m) ?? result.match(/^\{$[^]*^\}$/m);
  if (!json) throw new Error(`The tool's result holds no JSON object:\n${result}`);
  return JSON.parse(json[0]);
}
