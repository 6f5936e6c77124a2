/** What the derived files of tasks depend on, and how they are kept. Light enough for the session-start hook. @module */
import { KevinError } from "../../home/error.ts";
import { readText, writeText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { isStoreVisible } from "../../home/secrets.ts";
import { VERSION } from "../../home/version.ts";
import type { GovernedHome } from "../../policy/open_home.ts";

/** What decides a derived file besides its sources: this Kevin, and the files that the policy lets it read. */
export function derivation({ policy }: GovernedHome): string {
  const denied = policy.paths.filter(({ decision, access }) => decision === "deny" && access === "read");
  return [VERSION, ...denied.map(({ text }) => text)].join("\n");
}

/** The JSON in one of Kevin's own files, or `undefined` when that is missing or damaged. */
export function readOwnJson(home: Home, path: string): unknown {
  try {
    return JSON.parse(readText(home, path) ?? "");
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof KevinError) return undefined;
    throw error;
  }
}

/**
 * Writes a derived file where that can be done, and says whether it was. A read-only home or a full disk costs only
 * the time to derive it again. Where the store is hidden nothing is written, since the text may hold a stored secret.
 */
export function saveDerived(home: Home, path: string, text: string): boolean {
  try {
    if (!isStoreVisible(home)) return false;
    writeText(home, path, text);
    return true;
  } catch (error) {
    if (error instanceof KevinError || /os error/.test(String(error))) return false;
    throw error;
  }
}
