/** Finds vendors' tokens with the rules of secretlint and of sensitive-canary. Each knows vendors that the other lacks. @module */
import type { Span } from "./span.ts";

/** Matches a prefix and a long body, or a key with a suffix. A path, a hash or a UUID has neither. */
const TOKEN_LIKE =
  /(?<![A-Za-z\d])(?:[a-z]{2,10}[_-]|[A-Z]{4}-|SG\.|hv[a-z]\.)(?:[a-z\d]{2,8}[_-])?(?:[A-Za-z\d+]{20}|(?=[\w-]{0,40}[A-Z])(?=[\w-]{0,40}\d)[\w-]{20})|(?:dapi|SK)[\da-fA-F]{32}|[\da-f]{32}-us\d|\.eyJ|LS0tLS1/;
/** No token is longer than this. The limit bounds the time that the rules can take. */
const MAX_WORD_LENGTH = 12_288;
/** These rules go by a name and not by a vendor's form. `assignments.ts` does that, and judges the value too. */
const GENERIC_RULES = ["generic-secret", "env-assignment"];

/** Those of a text's `longWords` that could be a vendor's token. Most text has none. */
export function tokenLikeWords(text: string, words: Span[]): Span[] {
  return words.filter(([start, end]) => end - start <= MAX_WORD_LENGTH && TOKEN_LIKE.test(text.slice(start, end)));
}

let canaryPatterns: RegExp[] | undefined;

async function canaryMatches(text: string, words: Span[]): Promise<Span[]> {
  canaryPatterns ??= (await import("sensitive-canary/rules", { with: { type: "json" } })).default.rules
    .filter(({ id, category }) => category === "secret" && !GENERIC_RULES.includes(id))
    .map(({ regex }) => new RegExp(`(?<![A-Za-z\\d])(?:${regex})`));
  return words.flatMap(([start, end]) => {
    const word = text.slice(start, end);
    return canaryPatterns!.map((pattern) => pattern.exec(word)).filter((match) => match !== null)
      .map(({ 0: token, index }): Span => [start + index, start + index + token.length]);
  });
}

async function secretlintMatches(text: string, words: Span[]): Promise<Span[]> {
  const [{ lintSource }, { rules }] = await Promise.all([import("@secretlint/core"), import("@secretlint/preset")]);
  // The profiler is on by default, and keeps a hundred entries for each call.
  (await import("@secretlint/profiler")).secretLintProfiler.setEnabled(false);
  const scanners = rules.filter(({ meta }) => meta.type === "scanner").map((rule) => ({ id: rule.meta.id, rule }));
  const spans: Span[] = [];
  // The library compares each finding with every other, so it gets a few words at a time.
  for (let first = 0; first < words.length; first += 200) {
    const batch = words.slice(first, first + 200);
    const { messages } = await lintSource({
      source: { content: batch.map((word) => text.slice(...word)).join("\n"), filePath: "text", contentType: "text" },
      options: { config: { rules: scanners }, noPhysicFilePath: true },
    });
    for (const { loc: { start }, range } of messages) {
      const from = batch[start.line - 1]![0] + start.column;
      spans.push([from, from + range[1] - range[0]]);
    }
  }
  return spans;
}

/**
 * The vendor tokens among a text's `tokenLikeWords`. The libraries see only those, so they are not even loaded for most
 * text, and no `secretlint-disable` comment can switch one off.
 */
export async function vendorSecrets(text: string, words: Span[]): Promise<Span[]> {
  const spans = [...await canaryMatches(text, words), ...await secretlintMatches(text, words)];
  // A rule that expects a shorter token than the vendor now issues would leave its end in clear.
  return spans.map((
    [start, end],
  ) => [start, end + /^[\w-]*=*/.exec(text.slice(end, end + MAX_WORD_LENGTH))![0].length]);
}
