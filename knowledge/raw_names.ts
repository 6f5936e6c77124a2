/** Names of notes and lessons: `2026-05-04-093012345-water-the-basil-3f2a91c0.md`, which sort by time. @module */
import { fingerprint } from "../home/fingerprint.ts";
import { slug } from "../home/text.ts";

/** Text with its spacing made uniform, so that the same content saved another way compares equal. */
export function normalized(text: string): string {
  return text.normalize("NFC").replace(/\s+/g, " ").trim();
}

/** The end of the file name of any note or lesson with this text. Duplicates are looked up by it. */
export function contentSuffix(text: string): string {
  return `-${fingerprint(normalized(text)).slice(0, 8)}.md`;
}

/** A time in the form that starts a file name, such as `2026-05-04-093012345`. */
function timePrefix(time: Temporal.ZonedDateTime): string {
  return time.toPlainDateTime().toString({ fractionalSecondDigits: 3 }).replace("T", "-").replace(/[:.]/g, "");
}

/** The file name for a new note or lesson. */
export function rawFileName(time: Temporal.ZonedDateTime, title: string, text: string): string {
  return `${timePrefix(time)}-${slug(title.slice(0, 200), "note")}${contentSuffix(text)}`;
}
