/** Stands in a word, path or stream for text that is known only once the command runs. It is not a character. */
export const UNKNOWN = "\uFFFF";

/** Whether all of a text is known. */
export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

/** What a command prints. It is worked out only if another command uses it, since that may mean walking a tree. */
export type Stream = () => string;

/** The output of a program that the guard has no model of. */
export const UNKNOWN_STREAM: Stream = () => UNKNOWN;

/** A stream's lines, without the empty ones. */
export function linesOf(stream: Stream): string[] {
  return stream().split("\n").filter(Boolean);
}
