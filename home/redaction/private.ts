import { PRIVATE, replaceSpans, type Span } from "./span.ts";

/**
 * Replaces each `<private>…</private>` with a placeholder. An unclosed tag hides everything after it, unless the tag is
 * only being mentioned, in backticks.
 */
export function withoutPrivate(text: string): string {
  if (!text.includes("<")) return text;
  const spans: Span[] = [];
  const open: Span[] = [];
  for (const { 0: tag, 1: slash, index } of text.matchAll(/<(\/?)private(?:\s[^<>]{0,80})?>/gi)) {
    if (!slash) open.push([index, index + tag.length]);
    else if (open.length > 0) spans.push([open.pop()![0], index + tag.length]);
  }
  const unclosed = open.find(([start, end]) => text[start - 1] !== "`" || text[end] !== "`");
  if (unclosed) spans.push([unclosed[0], text.length]);
  return replaceSpans(text, spans, PRIVATE);
}
