/** A secret's earlier appearances in a home. No path given here holds the value. @module */
import type { Home } from "../../home/home.ts";
import { REDACTED } from "../../home/redaction/span.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { type Appearance, shown, sight } from "../forget/appearances.ts";

export type { Appearance };

/** The files that hold a text. */
export function findAppearances(home: Home, text: string): Appearance[] {
  return shown(sight(home, text), text);
}

/** Redacts a text wherever it appears, and gives what is left, such as a file that is not text. */
export async function redactAppearances(home: GovernedHome, text: string): Promise<Appearance[]> {
  await (await import("../forget/remove_text.ts")).removeText(home, text, REDACTED);
  return findAppearances(home, text);
}
