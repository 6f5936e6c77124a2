/** Captured notes, files and web pages, one file each in the inbox. @module */
import { isUntrusted } from "../../home/fields.ts";
import { listFiles, readText, writeText } from "../../home/files.ts";
import { formatMarkdown, parseLeniently, withFields } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { contentSuffix, normalized, rawFileName } from "../raw_names.ts";
import { withKnowledgeLock } from "../transaction.ts";

/** The largest note. */
export const MAX_NOTE_BYTES = 5 * 1024 * 1024;

/** A note to store, already redacted. */
export interface NewNote {
  text: string;
  title?: string;
  /** The URL or the name of the file that it came from. */
  source?: string;
  /** Whether someone other than the user wrote it. */
  untrusted: boolean;
  /** When it was written, if not now. */
  time?: Temporal.ZonedDateTime;
}

/** Where a note is, and whether it was there already. */
export interface SavedNote {
  path: string;
  duplicate: boolean;
  untrusted: boolean;
}

/** The path of the note that has this text, if one does. */
export function findDuplicateNote(home: Home, text: string): string | undefined {
  return listFiles(home, LAYOUT.inbox, contentSuffix(text))
    .find((path) => normalized(parseLeniently(readText(home, path) ?? "", path).body) === normalized(text));
}

/**
 * Writes a note, unless one with the same text exists. With `isUsersOwn`, that existing note loses its `untrusted`
 * mark.
 */
export function writeNote(home: Home, note: NewNote, isUsersOwn = false): Promise<SavedNote> {
  const { text, title, source, untrusted, time = now(home) } = note;
  return withKnowledgeLock(home, () => {
    const same = findDuplicateNote(home, text);
    if (same) {
      const stored = readText(home, same) ?? "";
      const isMarked = isUntrusted(parseLeniently(stored, same).fields);
      if (isMarked && isUsersOwn) writeText(home, same, withFields(stored, { untrusted: undefined }, same));
      return { path: same, duplicate: true, untrusted: isMarked && !isUsersOwn };
    }
    const path = `${LAYOUT.inbox}/${rawFileName(time, title ?? text, text)}`;
    const created = time.toString({ timeZoneName: "never", smallestUnit: "second" });
    const fields = { title, created, source, untrusted: untrusted || undefined };
    writeText(home, path, formatMarkdown({ fields, body: `${text}\n` }));
    return { path, duplicate: false, untrusted };
  });
}
