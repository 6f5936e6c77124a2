/** Finds vendors' tokens with secretlint's rules. @module */
import type { Span } from "./span.ts";

/** Rules out most text, at a fraction of the cost of listing its words. */
const PREFILTER = /[_.-][\w+-]{20}|dapi/;
const LONG_WORD = /(?<![\w+/=.-])[\w+/=.-]{24,}/g;
/** Matches a prefix and a long random body. Every vendor's token has those, and a path, a hash or a UUID does not. */
const TOKEN_LIKE =
  /(?<![A-Za-z\d])(?:[a-z]{2,10}[_-]|SG\.|hv[a-z]\.)(?:[a-z]{2,8}[_-])?(?:[A-Za-z\d+]{20}|(?=[\w-]{0,40}[A-Z])(?=[\w-]{0,40}\d)[\w-]{20})|dapi[\da-fA-F]{32}/;
/** No token is longer than this. The limit bounds the time that secretlint's patterns can take. */
const MAX_WORD_LENGTH = 12_288;

/** The words that could be a vendor's token. Most text has none. */
export function tokenLikeWords(text: string): RegExpExecArray[] {
  if (!PREFILTER.test(text)) return [];
  return [...text.matchAll(LONG_WORD)].filter(([word]) => word.length <= MAX_WORD_LENGTH && TOKEN_LIKE.test(word));
}

/**
 * The vendor tokens among a text's `tokenLikeWords`. The library sees only those, so it is not even loaded for most
 * text, and no `secretlint-disable` comment can switch it off.
 */
export async function vendorSecrets(words: RegExpExecArray[]): Promise<Span[]> {
  const [{ lintSource }, { rules }] = await Promise.all([import("@secretlint/core"), import("@secretlint/preset")]);
  // The profiler is on by default, and keeps a hundred entries for each call.
  (await import("@secretlint/profiler")).secretLintProfiler.setEnabled(false);
  const scanners = rules.filter(({ meta }) => meta.type === "scanner").map((rule) => ({ id: rule.meta.id, rule }));
  const spans: Span[] = [];
  // The library compares each finding with every other, so it gets a few words at a time.
  for (let first = 0; first < words.length; first += 200) {
    const batch = words.slice(first, first + 200);
    const { messages } = await lintSource({
      source: { content: batch.map(([word]) => word).join("\n"), filePath: "text", contentType: "text" },
      options: { config: { rules: scanners }, noPhysicFilePath: true },
    });
    for (const { loc: { start }, range } of messages) {
      const from = batch[start.line - 1]!.index + start.column;
      spans.push([from, from + range[1] - range[0]]);
    }
  }
  return spans;
}
