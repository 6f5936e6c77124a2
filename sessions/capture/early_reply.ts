/**
 * An early reply is one that the host passed to the hook before writing it to the transcript. It is stored at once,
 * because the host may be killed first. When the transcript's row arrives, a block that is only a marker confirms it.
 * @module
 */
import { fingerprint } from "../../home/fingerprint.ts";
import type { Block } from "../format.ts";

/** An early reply that the transcript has not confirmed yet. */
interface PendingReply {
  id: string;
  text: string;
  /** How many more prompts may come before its row. After that, a reply with the same text is a new one. */
  prompts: number;
}

/** The last turn of a session, and its unconfirmed early replies. */
export interface SessionTail {
  pending: PendingReply[];
  last?: Block & { time: string };
}

/** Updates the tail with the session's next block. */
export function advanceTail(tail: SessionTail, block: Block): void {
  const { id, early, confirms } = block.mark;
  if (block.kind === "user" && tail.pending.length > 0) {
    tail.pending = tail.pending.filter((reply) => reply.prompts-- > 0);
  }
  const confirmed = tail.pending.find((reply) => reply.id === confirms);
  if (confirmed) {
    tail.pending = tail.pending.filter((reply) => reply !== confirmed);
    if (tail.last) tail.last = { ...tail.last, kind: "assistant", text: confirmed.text };
  }
  if (block.kind === "assistant" && early) tail.pending.push({ id, text: block.text, prompts: Number(early) });
  if (block.kind === "user" || block.kind === "assistant") tail.last = block;
}

/** The host trims the reply that it passes to the hook, and joins parts that are separate rows in the transcript. */
export function isSameReply(fromHook: string, fromTranscript: string): boolean {
  return `\n${fromHook.trim()}`.endsWith(`\n${fromTranscript.trim()}`);
}

/** Whether a session already ends with this reply. */
export function endsWithReply({ last }: SessionTail, reply: string): boolean {
  return last?.kind === "assistant" && isSameReply(reply, last.text);
}

/** Returns a block from the transcript unchanged, or a confirmation if it is already stored as an early reply. */
export function confirmIfEarly(tail: SessionTail, block: Block): Block {
  const early = block.kind === "assistant" && tail.pending.find(({ text }) => isSameReply(text, block.text));
  return early ? { kind: "mark", mark: { ...block.mark, confirms: early.id } } : block;
}

/** The block for an early reply, or `undefined` when the session has no turn for it to follow. */
export function earlyReplyBlock({ last, pending }: SessionTail, text: string, time: string): Block | undefined {
  if (!last) return undefined;
  const promptsBefore = last.kind === "user" ? 0 : 1 + (pending.at(-1)?.prompts ?? 0);
  return {
    kind: "assistant",
    mark: { id: fingerprint(`early ${last.mark.id} ${text}`), early: `${promptsBefore}` },
    time,
    text,
  };
}
