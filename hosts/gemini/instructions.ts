/**
 * Gemini loads the instruction files above the launch folder and above each file that a tool touches, with every file
 * that they import by `@path`. It does so outside the sandbox, and an import may name the secret store.
 * @module
 */
import { dirname, join } from "path";
import { ifAccessible, parentFolders, stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { readingsOf } from "./path_readings.ts";

/** Many users have Gemini load the second name too. */
const NAMES = ["GEMINI.md", LAYOUT.manual];

/** The imports in a text. Gemini skips those that start in a code span. */
function importsIn(text: string): string[] {
  const spans = [...text.matchAll(/(`+)[^]*?\1/g)];
  return [...text.matchAll(/(?<![^ \t\r\n])@([./a-z][^ \t\r\n]*)/gi)]
    .filter(({ index }) => !spans.some((span) => index >= span.index && index < span.index + span[0].length))
    .map(([, path]) => path!);
}

/** The instruction files that Gemini would load on reaching a path, and all that they import. */
export function instructionsFor(path: string): string[] {
  const found = new Set<string>();
  const add = (file: string): unknown => ifAccessible(() => stat(file) === undefined) || found.add(file);
  for (const folder of [path, ...parentFolders(path).filter(Boolean)]) {
    if (ifAccessible(() => stat(folder))?.isDirectory) NAMES.forEach((name) => add(join(folder, name)));
  }
  for (const file of found) {
    const text = ifAccessible(() => stat(file)?.isFile ? Deno.readTextFileSync(file) : "") ?? "";
    for (const imported of importsIn(text)) readingsOf(imported, dirname(file)).forEach(add);
  }
  return [...found];
}
