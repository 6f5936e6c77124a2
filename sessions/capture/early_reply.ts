/**
 * A reply that the hook was handed before the transcript had it. It is stored at once, since the host may be killed
 * before it writes again. When the transcript's row does come, a bare marker confirms it.
 * @module
 */
import { fingerprint } from "../../home/fingerprint.ts";
import type { Block } from "../format.ts";

/** An early reply whose row may still come. */
export interface Awaited {
  id: string;
  text: string;
  /** How many more prompts can come before it. After more, an equal reply is a new one. */
  prompts: number;
}

/** The end of a session, as far as early replies are concerned. */
export interface Ending {
  awaited: Awaited[];
  last?: Block & { time: string };
}

/** Moves an ending on by one block. */
export function follow(ending: Ending, block: Block): void {
  const { id, early, confirms } = block.mark;
  if (block.kind === "user" && ending.awaited.length > 0) {
    ending.awaited = ending.awaited.filter((reply) => reply.prompts-- > 0);
  }
  const confirmed = ending.awaited.find((reply) => reply.id === confirms);
  if (confirmed) {
    ending.awaited = ending.awaited.filter((reply) => reply !== confirmed);
    if (ending.last) ending.last = { ...ending.last, kind: "assistant", text: confirmed.text };
  }
  if (block.kind === "assistant" && early) ending.awaited.push({ id, text: block.text, prompts: Number(early) });
  if (block.kind === "user" || block.kind === "assistant") ending.last = block;
}

/** A host trims the reply that it hands over, and joins the parts of one that the transcript has in several rows. */
function isSameReply(handed: string, written: string): boolean {
  return `\n${handed.trim()}`.endsWith(`\n${written.trim()}`);
}

/** Whether a session already ends with this reply. */
export function endsWith({ last }: Ending, reply: string): boolean {
  return last?.kind === "assistant" && isSameReply(reply, last.text);
}

/** The block to store for a turn from the transcript: itself, or a confirmation of its early copy. */
export function unlessEarly(ending: Ending, block: Block): Block {
  const early = block.kind === "assistant" && ending.awaited.find(({ text }) => isSameReply(text, block.text));
  return early ? { kind: "mark", mark: { ...block.mark, confirms: early.id } } : block;
}

/** The block for an early reply, or `undefined` when the session has no turn for it to follow. */
export function earlyBlock({ last, awaited }: Ending, text: string, time: string): Block | undefined {
  if (!last) return undefined;
  const owed = last.kind === "user" ? 0 : 1 + (awaited.at(-1)?.prompts ?? 0);
  return {
    kind: "assistant",
    mark: { id: fingerprint(`early ${last.mark.id} ${text}`), early: `${owed}` },
    time,
    text,
  };
}
