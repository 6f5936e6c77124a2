/** Removes secrets, private text and forgotten strings from everything that Kevin stores or shows. @module */
import type { Home } from "../home.ts";
import { isStoreVisible } from "../secrets.ts";
import { noteBlocked } from "./blocked_notice.ts";
import { loadForgotten } from "./forgotten.ts";
import { withoutPrivate } from "./private.ts";
import { longWords, randomSecrets } from "./random.ts";
import { shapedSecrets } from "./shapes.ts";
import { FORGOTTEN, occurrences, REDACTED, replaceSpans } from "./span.ts";
import { storedSecrets } from "./stored.ts";
import { tokenLikeWords, vendorSecrets } from "./vendors.ts";

/** Redacts a text in linear time. Redacting the result changes nothing. Call it before truncating the text. */
export type Redact = (text: string) => Promise<string>;

/** Removing one secret can make an adjacent one recognisable, so a text that changed is scanned again. */
const MAX_PASSES = 4;

async function redact(text: string, stored: string[], withoutForgotten?: Redact): Promise<string> {
  for (let pass = 0, before; pass < MAX_PASSES && text !== before; pass++) {
    before = text;
    text = withoutPrivate(text);
    const words = longWords(text);
    const tokenLike = tokenLikeWords(text, words);
    const byValue = stored.flatMap((value) => occurrences(text, value));
    const byVendor = tokenLike.length > 0 ? await vendorSecrets(text, tokenLike) : [];
    text = replaceSpans(
      text,
      byValue.concat(shapedSecrets(text), randomSecrets(text, words), byVendor),
      REDACTED,
    );
    if (withoutForgotten) text = await withoutForgotten(text);
  }
  return text;
}

/**
 * Loads a redactor with the home's current secrets and forgotten strings. Where the secret store is hidden, as in a
 * host's sandbox, the purpose `store` throws, because a stored secret could be written to a file. The purpose `show`
 * continues without the stored secrets.
 *
 * ```ts
 * const redact = await loadRedactor(home, "store");
 * await redact("password: hunter2"); // "password: [redacted]"
 * ```
 */
// deno-lint-ignore require-await -- a hidden store rejects the promise, like any later failure.
export async function loadRedactor(home: Home, purpose: "store" | "show"): Promise<Redact> {
  const stored = purpose === "store" || isStoreVisible(home) ? storedSecrets(home) : [];
  const findForgotten = loadForgotten(home);
  const withoutForgotten = findForgotten && (async (text: string): Promise<string> => {
    const rest = replaceSpans(text, await findForgotten(text), FORGOTTEN);
    if (purpose === "store" && rest !== text) noteBlocked(home);
    return rest;
  });
  return (text) => redact(text, stored, withoutForgotten);
}

/** Redacts what can be recognised without a home: private text, and secrets that have a known form. */
export function redactShapes(text: string): Promise<string> {
  return redact(text, []);
}
