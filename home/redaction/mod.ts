/** Takes secrets, private text and forgotten strings out of whatever Kevin stores or shows. @module */
import type { Home } from "../home.ts";
import { isStoreVisible } from "../secrets.ts";
import { type Forgotten, forgottenSpans, readForgotten } from "./forgotten.ts";
import { withoutPrivate } from "./private.ts";
import { shapedSecrets } from "./shapes.ts";
import { FORGOTTEN, occurrences, REDACTED, replaceSpans } from "./span.ts";
import { storedSecrets } from "./stored.ts";
import { tokenLikeWords, vendorSecrets } from "./vendors.ts";

export { rememberForgotten } from "./forgotten.ts";

/** Redacts a text, in linear time. Redacting the result changes nothing. Call it before any cut. */
export type Redact = (text: string) => Promise<string>;

/** Taking one secret out can uncover the edge of its neighbour, so a text that changed is read again. */
const MAX_PASSES = 4;

async function redact(text: string, stored: string[], forgotten: Forgotten[]): Promise<string> {
  for (let pass = 0, before; pass < MAX_PASSES && text !== before; pass++) {
    before = text;
    text = withoutPrivate(text);
    const words = tokenLikeWords(text);
    const byValue = stored.flatMap((value) => occurrences(text, value));
    const byVendor = words.length > 0 ? await vendorSecrets(words) : [];
    text = replaceSpans(text, byValue.concat(shapedSecrets(text), byVendor), REDACTED);
    if (forgotten.length > 0) text = replaceSpans(text, await forgottenSpans(text, forgotten), FORGOTTEN);
  }
  return text;
}

/**
 * A home's redactor, with the store and the forgotten strings as they are now. Where the store is hidden, as in a
 * host's sandbox, `store` throws, since a stored value could slip into a file; `show` goes on without the store.
 *
 * ```ts
 * const redact = await loadRedactor(home, "store");
 * await redact("password: hunter2"); // "password: [redacted]"
 * ```
 */
// deno-lint-ignore require-await -- a hidden store rejects the promise, like any later failure.
export async function loadRedactor(home: Home, purpose: "store" | "show"): Promise<Redact> {
  const stored = purpose === "store" || isStoreVisible(home) ? storedSecrets(home) : [];
  const forgotten = readForgotten(home);
  return (text) => redact(text, stored, forgotten);
}

/** Redacts what can be told without a home: private text, and secrets by their shape. */
export function redactShapes(text: string): Promise<string> {
  return redact(text, [], []);
}
