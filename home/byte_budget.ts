/** Fits replies into a number of bytes. Hosts cut or replace a tool's reply that is too long. @module */

const ENCODER = new TextEncoder();

/** The size of a text in UTF-8. */
export function utf8Bytes(text: string): number {
  return ENCODER.encode(text).length;
}

/** The size of a value as JSON, which is what it takes in a reply. */
export function jsonBytes(value: unknown): number {
  return utf8Bytes(JSON.stringify(value));
}

/**
 * The largest count, from 0 to `most`, for which the JSON of `build(count)` takes at most `budget` bytes. A larger
 * count must never build a smaller value. It is 0 when nothing fits.
 *
 * ```ts
 * const length = largestFit(text.length, 1000, (count) => text.slice(0, count));
 * ```
 */
export function largestFit(most: number, budget: number, build: (count: number) => unknown): number {
  // Each item or character takes at least a byte.
  let [low, high] = [0, Math.max(0, Math.min(most, Math.floor(budget)))];
  if (budget === Infinity || jsonBytes(build(high)) <= budget) return high;
  while (high - low > 1) {
    const middle = (low + high) >>> 1;
    if (jsonBytes(build(middle)) <= budget) low = middle;
    else high = middle;
  }
  return low;
}

/** The first items of a list whose JSON takes at most `budget` bytes. */
export function itemsThatFit<T>(items: readonly T[], budget: number): T[] {
  return items.slice(0, largestFit(items.length, budget, (count) => items.slice(0, count)));
}

/** The start or end of a text that fits in `maxBytes` of UTF-8. Redact first: a cut secret is not recognised. */
export function clipBytes(text: string, maxBytes: number, keep: "start" | "end"): string {
  const bytes = ENCODER.encode(text);
  if (bytes.length <= maxBytes) return text;
  const kept = keep === "start" ? bytes.subarray(0, maxBytes) : bytes.subarray(bytes.length - maxBytes);
  return new TextDecoder().decode(kept).replace(/^\uFFFD+|\uFFFD$/g, "");
}
