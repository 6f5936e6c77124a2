/**
 * Tells one task of a repeating series from every other, in any clone. Its key, such as `3fa9c1d2-4` for the fourth,
 * depends only on the task before it, so two clones that close the same task give the next one the same key.
 *
 * A file's `occurrence` is that key and two short hashes. The first is of the file's name, so that a copy which was made
 * by hand is not taken for the task itself. The second is of its text, and shows whether it was edited since it was made.
 * @module
 */
import { documentName } from "../../home/documents.ts";
import { fingerprint } from "../../home/fingerprint.ts";

const MARK = /^(?<key>[\da-f]{8}-\d+)-(?<name>[\da-f]{4})-(?<text>[\da-f]{4})$/;

function nameHash(path: string): string {
  return fingerprint(documentName(path).normalize()).slice(0, 4);
}

function textHash(text: string): string {
  return fingerprint(text.replace(/^(?:id|occurrence):.*|\s/gm, "")).slice(0, 4);
}

/** The `occurrence` for a new file with this path and text. */
export function occurrenceMark(key: string, path: string, text: string): string {
  return `${key}-${nameHash(path)}-${textHash(text)}`;
}

/** An `occurrence` as it must be once Kevin has renamed its file to `path`. */
export function renamedMark(mark: string, path: string): string {
  return mark.replace(MARK, `$<key>-${nameHash(path)}-$<text>`);
}

/** The key in an `occurrence`, if that was written for a file of this name. */
export function keyIn(mark: unknown, path: string): string | undefined {
  const { key, name } = MARK.exec(String(mark))?.groups ?? {};
  return key && name === nameHash(path) ? key : undefined;
}

/** Whether a file is as it was when its `occurrence` was written. */
export function isUnedited(mark: unknown, text: string): boolean {
  return MARK.exec(String(mark))?.groups?.text === textHash(text);
}
