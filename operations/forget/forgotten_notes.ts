/** Remembers the files that were forgotten by their path, so that no import brings one back. @module */
import { stat } from "../../home/disk.ts";
import { writeText } from "../../home/files.ts";
import { sha256 } from "../../home/hash.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { normalized } from "../../knowledge/raw_names.ts";

/** A record is an empty file that is named for the text's hash, so two clones cannot conflict over it. */
async function recordPath(text: string): Promise<string> {
  return `${LAYOUT.forgotten}/notes/${await sha256(normalized(text))}.txt`;
}

/** Records that the file with this body was forgotten. */
export async function rememberForgottenNote(home: Home, text: string): Promise<void> {
  writeText(home, await recordPath(text), "");
}

/** Whether a file with this body was forgotten. */
export async function isForgottenNote(home: Home, text: string): Promise<boolean> {
  return stat(`${home.root}/${await recordPath(text)}`) !== undefined;
}
