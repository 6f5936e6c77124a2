import { UsageError } from "../../home/error.ts";
import { eraseIndex } from "../../recall/mod.ts";
import { isCredential } from "../../home/redaction/credential.ts";
import { counted } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import { findAppearances, redactAppearances } from "./appearances.ts";

/** Where a new secret had been written down before it was stored. */
export interface Earlier {
  appearances: { path: string; count: number }[];
  isRedacted: boolean;
}

/** Asks for a value without echo, or takes it from standard input. */
export async function askValue({ terminal }: Call, question: string): Promise<string> {
  const value = (await terminal.askSecret(question)).trim();
  if (value === "" || value.includes("\0")) {
    throw new UsageError("The value is empty, or is not text. Nothing was stored.");
  }
  return value;
}

/** Drops a new secret from recall's index, shows where it already appears in the home, and offers to redact it there. */
export async function offerToRedact({ home, terminal }: Call, name: string, value: string): Promise<Earlier> {
  await eraseIndex(home);
  const appearances = isCredential(name, value) ? await findAppearances(home, value) : [];
  if (appearances.length === 0) return { appearances, isRedacted: false };
  terminal.say(
    ["This value is already in:", ...appearances.map(({ path, count }) => `  ${path} (${counted(count, "time")})`)]
      .join("\n"),
  );
  const isRedacted = await terminal.confirm("Redact it there?").catch((error) => {
    // The key is stored by now, so having nobody to ask is no failure.
    if (error instanceof UsageError) return false;
    throw error;
  });
  if (isRedacted) await redactAppearances(home, value);
  return { appearances, isRedacted };
}
