/** Keeps what the user has put in `<private>` tags out of stored text. @module */
import { mergeSpans, occurrences, PRIVATE, replaceSpans, type Span } from "./span.ts";

const TAG = /<(\/?)private(?:\s[^<>]{0,80})?>/gi;
/** Shorter text would match too much else. */
const MIN_REPEAT_LENGTH = 4;
/** Each line costs a search of the reply, so only this many of a long private text are looked for. */
const MAX_REPEAT_LINES = 200;

/** An unclosed tag hides everything after it, unless the tag is only being mentioned, in backticks. */
function privateSpans(text: string): Span[] {
  if (!text.includes("<")) return [];
  const spans: Span[] = [];
  const open: Span[] = [];
  for (const { 0: tag, 1: slash, index } of text.matchAll(TAG)) {
    if (!slash) open.push([index, index + tag.length]);
    else if (open.length > 0) spans.push([open.pop()![0], index + tag.length]);
  }
  const unclosed = open.find(([start, end]) => text[start - 1] !== "`" || text[end] !== "`");
  return unclosed ? [...spans, [unclosed[0], text.length]] : spans;
}

/** Replaces each `<private>…</private>` with a placeholder. */
export function withoutPrivate(text: string): string {
  return replaceSpans(text, privateSpans(text), PRIVATE);
}

/** Replaces each line of a prompt's private text that `text` repeats word for word. */
export function withoutRepeats(text: string, prompt: string): string {
  const lines = mergeSpans(prompt, privateSpans(prompt))
    .flatMap((span) => prompt.slice(...span).replace(TAG, "\n").split("\n"))
    .map((line) => line.trim().replace(/[.!?]$/, "")).filter((line) => line.length >= MIN_REPEAT_LENGTH);
  return replaceSpans(text, lines.slice(0, MAX_REPEAT_LINES).flatMap((line) => occurrences(text, line)), PRIVATE);
}
