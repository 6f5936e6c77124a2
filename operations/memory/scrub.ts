/** A secret's earlier appearances in a home. No path given here holds the value. @module */
import type { Home } from "../../home/home.ts";
import { REDACTED } from "../../home/redaction/span.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { sight } from "./forget/appearances.ts";
import { nameWithout } from "./forget/names.ts";

/** A file that holds a text, and how often. */
export interface Appearance {
  path: string;
  count: number;
}

/** The files that hold a text. Where a name was made from it, the name has `…` in its place. */
export function findAppearances(home: Home, text: string): Appearance[] {
  return sight(home, text, "…").files.map(({ path, count }) => ({
    path: path.split("/").map((name) => nameWithout(name, text, "…")).join("/"),
    count: Math.max(count, 1),
  }));
}

/** Redacts a text wherever it appears, and gives what is left, such as a file that is not text. */
export async function redactAppearances(home: GovernedHome, text: string): Promise<Appearance[]> {
  await (await import("./forget/remove_text.ts")).removeText(home, text, REDACTED);
  return findAppearances(home, text);
}
