/** The manual, identity stack and indexes, for a host that does not load them by itself. @module */
import { readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip } from "../../home/text.ts";

const MAX_FILE_LENGTH = 16_000;
/** Less of a file than this is not worth showing. */
const MIN_EXCERPT_LENGTH = 400;

/** One file's text, redacted, or `undefined` when it is missing or empty. */
export async function readHomeFile(home: Home, path: string, redact: Redact): Promise<string | undefined> {
  return (await redact((readText(home, path) ?? "").replaceAll("\r\n", "\n"))).trim() || undefined;
}

/** Fits these files into `limit` characters, in order, and asks the model to read any that were cut. */
export function fitFiles(
  root: string,
  files: { path: string; text: string; maxLength?: number }[],
  limit: number,
): string {
  const request = (paths: string[]): string =>
    `Not shown in full here, so read these in ${root} before you answer: ${paths.join(", ")}.`;
  const sections: string[] = [];
  const unread: string[] = [];
  let left = limit - request(files.map(({ path }) => path)).length;
  for (const { path, text, maxLength = MAX_FILE_LENGTH } of files) {
    const title = `## ${path}\n\n`;
    const room = Math.min(maxLength, left - title.length - 2);
    if (text.length > room) unread.push(path);
    if (room < Math.min(text.length, MIN_EXCERPT_LENGTH)) continue;
    sections.push(title + clip(text, room));
    left -= sections.at(-1)!.length + 2;
  }
  return [...sections, ...unread.length > 0 ? [request(unread)] : []].join("\n\n");
}
