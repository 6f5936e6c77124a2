import { PRIVATE, replaceSpans, type Span } from "./span.ts";

/**
 * The text without what is inside `<private>…</private>`. A tag that is never closed hides all that follows it,
 * unless it is only being named, as `<private>` in backticks.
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
