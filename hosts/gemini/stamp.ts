/**
 * Gemini runs a call when a hook fails, and a hook's "ask" hangs a headless run. So the guard puts a stamp in the input
 * of each call that it lets through, and the rules in `rules.ts` act on the stamp and deny a call that has none.
 * @module
 */
import { readFile } from "../../home/disk.ts";
import { parseJson, textIn, valueAt } from "../../home/json_value.ts";
import { kevinRoot } from "../../home/places.ts";
import { shellWord } from "../../home/text.ts";
import { TOKEN_FILE } from "./manifest.ts";

/** What the guard decided. `pass` leaves the call to the rules. */
export type Stamp = "pass" | "allow" | "ask";

/** The input field that holds a file tool's stamp. It sorts before every field of Gemini's own. */
export const STAMP_FIELD = "_kevin";

/** A home's token, if it is wired for Gemini. */
export function readToken(home: string): string | undefined {
  return textIn(valueAt(parseJson(readFile(`${home}/${TOKEN_FILE}`) ?? ""), "token"));
}

/** A stamp's text. The model is not shown the token, so it cannot stamp a call while the guard is down. */
export function stampText(token: string | undefined, stamp: Stamp | ""): string {
  return `${token}-${stamp}`;
}

/**
 * A shell call's folder with a stamp that cancels out. Gemini checks each command of a call separately, and passes on
 * only the folder.
 */
export function stampedFolder(folder: string, text: string): string {
  return `${unstampedFolder(folder)}/.${text}/..`;
}

/** The folder that the model gave. A resumed session shows the model its stamped calls, which it may copy. */
function unstampedFolder(folder: string): string {
  return folder.replace(/\/\.\w+-(?:pass|ask)\/\.\.$/, "");
}

/** The words that start each shell call, and move it into Kevin's sandbox. */
export function entry(home: string, launch: string, grants: string): string {
  // Gemini asks about a command that has a path from any tool's output. No output spells a path with `/./`.
  const paths = [`${kevinRoot()}/bin/sandbox-enter`, home, launch].map((path) => shellWord(`/.${path}`));
  return `source ${[...paths, ...grants ? [grants] : []].join(" ")} || exit 126; `;
}

/** Matches those words. */
export const ENTRY = /^source '?\/\.\/[^\n]*?\/bin\/sandbox-enter[^\n]*? \|\| exit 126; /;
