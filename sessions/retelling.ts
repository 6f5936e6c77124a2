/**
 * Separates what a reply only retells from Kevin's memory from what is new in it, so that memory does not feed on
 * itself. Capture judges each sentence (see `capture/recalled.ts`), and the reply's marker holds the verdict.
 * @module
 */
import { fingerprint } from "../home/fingerprint.ts";
import type { Turn } from "./session.ts";

/** The values of a marker's `retold` that are not a list of `sentenceHash`es. */
export const RETOLD = { all: "all", none: "none" };

const UPKEEP = /^(?:compile_\w+|knowledge_lint|\/(?:knowledge-compile|self-review|sync|\w+-briefing|weekly-review))$/;

/** Whether a tool, or a skill given as `/name`, maintains or summarises memory. The reply is then a report on it. */
export function isUpkeep(name: string): boolean {
  return UPKEEP.test(name);
}

/** Whether a tool, or a skill given as `/name`, shows the model what is already in memory. */
export function readsMemory(name: string): boolean {
  return name === "recall" || name === "session_get" || isUpkeep(name);
}

/** Whether a prompt only starts a skill or a command. */
export function isBareCommand(prompt: string): boolean {
  return /^\s*[/$][\w:-]+\s*$/.test(prompt);
}

/** Splits a text into sentences and lines that cover all of it. */
export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?] |[\n。！？])/);
}

/** Names a sentence in a marker. It is too short to confirm a guess at the text. */
export function sentenceHash(sentence: string): string {
  return fingerprint(sentence.trim()).slice(0, 4);
}

/** A turn's text without the sentences that retell memory. */
export function newText({ text, retold }: Turn): string {
  if (retold === undefined) return text;
  if (retold === RETOLD.all) return "";
  const hashes = new Set(retold.split(","));
  return sentencesOf(text).filter((sentence) => !hashes.has(sentenceHash(sentence))).join("").trim();
}

/** Whether the whole of a reply retells memory. */
export function isEcho(turn: Turn): boolean {
  return turn.retold !== undefined && newText(turn) === "";
}
