/**
 * The steps that `secret set` and `account set` share: asking for the value, and redacting its earlier copies.
 * @module
 */
import { UsageError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { REDACTED } from "../../home/redaction/span.ts";
import { counted } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { type Appearance, findText, maskedAppearances } from "../forget/appearances.ts";

/** The files that already held a secret when it was stored, and whether the user had it redacted there. */
export interface EarlierAppearances {
  appearances: Appearance[];
  isRedacted: boolean;
  /** The files that hold it even so, because they could not be rewritten. */
  left?: Appearance[];
}

/** Asks for a value without echo, or takes it from standard input. */
export async function askValue({ terminal }: Call, question: string): Promise<string> {
  const value = (await terminal.askSecret(question)).trim();
  if (value === "" || value.includes("\0")) {
    throw new UsageError("The value is empty, or is not text. Nothing was stored.");
  }
  return value;
}

/** The files that hold a text. The text is masked in their paths. */
export function findAppearances(home: Home, text: string): Appearance[] {
  return maskedAppearances(findText(home, text), text);
}

/** Redacts a text wherever it appears, and returns the appearances that remain, such as those in a binary file. */
export async function redactAppearances(home: HomeWithPolicy, text: string): Promise<Appearance[]> {
  await (await import("../forget/remove_text.ts")).removeText(home, text, REDACTED);
  return findAppearances(home, text);
}

/**
 * Drops a new secret from the derived files, shows where it already appears in the home, and offers to redact it there.
 */
export async function offerToRedact(
  { home, terminal }: Call,
  name: string,
  value: string,
): Promise<EarlierAppearances> {
  await (await import("../forget/rebuild_derived.ts")).applyRulesToViews(home);
  const appearances = isCredential(name, value) ? findAppearances(home, value) : [];
  if (appearances.length === 0) return { appearances, isRedacted: false };
  terminal.say(
    ["This value is already in:", ...appearances.map(({ path, count }) => `  ${path} (${counted(count, "time")})`)]
      .join("\n"),
  );
  const isRedacted = await terminal.confirm("Redact it there?").catch((error) => {
    // The key is already stored, so the command still succeeds when there is no terminal to ask on.
    if (error instanceof UsageError) return false;
    throw error;
  });
  return { appearances, isRedacted, ...isRedacted && { left: await redactAppearances(home, value) } };
}
