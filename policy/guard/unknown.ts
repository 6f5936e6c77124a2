/**
 * A placeholder, in a word, path or stream, for text that is known only when the command runs. U+FFFF is a Unicode
 * noncharacter, so real text does not use it.
 */
export const UNKNOWN = "\uFFFF";

/** Whether a text has no unknown part. */
export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

/** A command's output. It is computed only if another command uses it, because that may require scanning a folder. */
export type Stream = () => string;

/** The output of a program that the guard has no model of. */
export const UNKNOWN_STREAM: Stream = () => UNKNOWN;

/** Returns a stream of these streams' texts, one after another. */
export function concatStreams(streams: Stream[]): Stream {
  return () => streams.map((stream) => stream()).join("");
}

/** A stream's lines, without the empty ones. */
export function streamLines(stream: Stream): string[] {
  return stream().split("\n").filter(Boolean);
}
