/** Shell wildcard patterns. Matching backtracks only to the last `*`, so no pattern can stall the guard. @module */
import { UNKNOWN } from "./unknown.ts";

type Token = "star" | ((character: string) => boolean);

const TOKEN = /\\[^]|\[[!^]?\]?(?:\[:\w{1,8}:\]|\\[^]|[^\]\\]){0,128}?\]|[^]/g;
const CLASSES: Record<string, string> = {
  alpha: "a-zA-Z",
  lower: "a-z",
  upper: "A-Z",
  digit: "0-9",
  alnum: "a-zA-Z0-9",
};

function bracketToken(text: string): Token {
  const isNegated = /^\[[!^]/.test(text);
  const body = text.slice(isNegated ? 2 : 1, -1).replace(/\[:(\w+):\]/g, (_, name) => CLASSES[name] ?? " -~");
  const ranges = [...body.matchAll(/\\?([^])(?:-\\?([^]))?/g)];
  return (character) => isNegated !== ranges.some(([, from, to = from]) => from! <= character && character <= to!);
}

function token(text: string): Token {
  if (text === "*" || text === UNKNOWN) return "star";
  if (text === "?") return () => true;
  if (text.length > 2) return bracketToken(text);
  return (character) => character === text.at(-1);
}

/**
 * Returns a test of whether a whole text matches the pattern. `*` also matches `/`, and an unknown part acts as `*`.
 */
export function wildcardMatcher(pattern: string): (text: string) => boolean {
  const tokens = (pattern.match(TOKEN) ?? []).map(token).filter((t, i, all) => t !== "star" || all[i - 1] !== "star");
  return (text) => {
    let [next, star, resume] = [0, -1, 0];
    for (let at = 0; at < text.length;) {
      const current = tokens[next];
      if (current === "star") [star, resume] = [next++, at];
      else if (current?.(text[at]!)) [next, at] = [next + 1, at + 1];
      else if (star < 0) return false;
      else [next, at] = [star + 1, ++resume];
    }
    return next === tokens.length || (next === tokens.length - 1 && tokens[next] === "star");
  };
}

/** Whether a pattern has an unescaped wildcard. */
export function hasWildcard(pattern: string): boolean {
  return /[*?]|\[.{1,128}\]/s.test(pattern.replace(/\\[^]/g, "x"));
}

/** The pattern that matches only this text. */
export function escapeWildcards(text: string): string {
  return text.replace(/[\\*?[\]]/g, "\\$&");
}

/** The text that a pattern without wildcards matches. */
export function unescapeWildcards(pattern: string): string {
  return pattern.replace(/\\([^])/g, "$1");
}
