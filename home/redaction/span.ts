/** Spans of text to remove, and the placeholders that replace them. @module */

/** From `start` up to, and not including, `end`. */
export type Span = readonly [start: number, end: number];

/** The placeholder for a secret. */
export const REDACTED = "[redacted]";

/** The placeholder for a forgotten string. */
export const FORGOTTEN = "[forgotten]";

/** The placeholder for `<private>` text. */
export const PRIVATE = "[private]";

/** A string shorter than this is matched only as a whole token, since it may be part of an innocent word. */
export const MIN_SUBSTRING_LENGTH = 8;

// Chinese, Japanese and Thai put no space between words, so their letters do not extend a token.
const TOKEN_CHARACTER = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u;

/** Whether a span starts and ends outside any word. */
export function isWholeToken(text: string, [start, end]: Span): boolean {
  const joins = (at: number): boolean =>
    TOKEN_CHARACTER.test(text.charAt(at - 1)) && TOKEN_CHARACTER.test(text.charAt(at));
  return !(joins(start) || joins(end));
}

/** Whether a match at this span counts. A long one always does, and a short one only as a whole token. */
export function isValidMatch(text: string, span: Span): boolean {
  return span[1] - span[0] >= MIN_SUBSTRING_LENGTH || isWholeToken(text, span);
}

/** Finds a string's occurrences in a text. A short string is found only as a whole token. */
export function occurrences(text: string, wanted: string): Span[] {
  const spans: Span[] = [];
  for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0;) {
    const span: Span = [at, at + wanted.length];
    const counts = isValidMatch(text, span);
    if (counts) spans.push(span);
    at = text.indexOf(wanted, counts ? span[1] : at + 1);
  }
  return spans;
}

/** Runs a sticky pattern at an offset. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function isInPlaceholder(text: string, [start, end]: Span): boolean {
  return [REDACTED, FORGOTTEN, PRIVATE].some((placeholder) => {
    const around = text.slice(Math.max(0, end - placeholder.length), start + placeholder.length);
    return end - start <= placeholder.length && around.includes(placeholder);
  });
}

/** The spans in order, with those that overlap or touch merged, and without those inside a placeholder. */
export function mergeSpans(text: string, spans: Span[]): Span[] {
  const merged: [number, number][] = [];
  for (const [start, end] of spans.filter((span) => !isInPlaceholder(text, span)).sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** Replaces each span with `placeholder`. Overlapping spans are merged, and existing placeholders are kept. */
export function replaceSpans(text: string, spans: Span[], placeholder: string): string {
  if (spans.length === 0) return text;
  let result = "";
  let done = 0;
  for (const [start, end] of mergeSpans(text, spans)) {
    result += text.slice(done, start) + placeholder;
    done = end;
  }
  return result + text.slice(done);
}
