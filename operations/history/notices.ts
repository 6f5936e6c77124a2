/**
 * What a merge decided, for the next briefing on every machine. A notice is a committed record. It points to lines by
 * their fingerprints and holds none, so forgetting a line leaves no copy here.
 * @module
 */
import { readIfText, readJson } from "../../home/derived_files.ts";
import { writeText } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { factOf, lineFingerprint } from "../../knowledge/pages/page.ts";

/** A line that a notice quotes. */
interface Quote {
  label: string;
  path: string;
  line: string;
}

/** Something that a merge or a repair did to a file. `says` continues a sentence that starts with the path. */
export interface MergeNotice {
  path: string;
  says: string;
  quotes?: Quote[];
}

/** The record of a notice, as a file to add. Its name starts with the day, by which old ones are passed over. */
export function noticeFile({ quotes = [], ...notice }: MergeNotice, day: string): { path: string; text: string } {
  const pointers = quotes.map((quote) => ({ ...quote, line: lineFingerprint(quote.line.trim().split("\n", 1)[0]!) }));
  const text = `${JSON.stringify({ ...notice, quotes: pointers })}\n`;
  return { path: `${LAYOUT.mergeNotices}/${day}-${fingerprint(text)}.json`, text };
}

/** Stores a notice. */
export function writeNotice(home: Home, notice: MergeNotice, day: string): void {
  const { path, text } = noticeFile(notice, day);
  writeText(home, path, text);
}

/** The notice in a record, in words, with the lines that it points to where they still exist. */
export async function noticeText(home: Home, record: string, redact: Redact): Promise<string | undefined> {
  const notice = readJson<MergeNotice>(home, record);
  if (typeof notice?.path !== "string" || home.denial(`${home.root}/${notice.path}`, "read")) return undefined;
  const sentences = [await redact(`${notice.path} ${notice.says}.`)];
  for (const { label, path, line } of [notice.quotes ?? []].flat()) {
    const text = await redact(readIfText(home, path) ?? "");
    const found = text.split("\n").find((candidate) => lineFingerprint(candidate) === line);
    if (found) sentences.push(`${label}: "${clip(/~~(.*)~~/.exec(found)?.[1] ?? factOf(found), 120)}"`);
  }
  return clip(oneLine(sentences.join(" ")), 500);
}
