/** Captured notes, files and web pages, one file each in the inbox. @module */
import { KevinError } from "../error.ts";
import { listFiles, readText, writeText } from "../files.ts";
import { formatMarkdown, type Markdown, parseMarkdown, withFields } from "../frontmatter.ts";
import type { Home } from "../home.ts";
import { now } from "../identity.ts";
import { LAYOUT } from "../layout.ts";
import { contentSuffix, normalized, rawName } from "./raw_names.ts";
import { withKnowledge } from "./transaction.ts";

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
}

/** Where a note is, and whether it was there already. */
export interface SavedNote {
  path: string;
  duplicate: boolean;
  untrusted: boolean;
}

/** Whether frontmatter marks its file as outside text. Any value but a plain no does. */
export function isUntrusted({ untrusted = false }: Markdown["fields"]): boolean {
  return !/^(?:false|no)$/i.test(String(untrusted));
}

/** A note's fields and body. One whose frontmatter is broken is all body, and its mark still counts. */
export function parseNote(text: string, path: string): Markdown {
  try {
    return parseMarkdown(text, path);
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return { fields: { untrusted: /^untrusted\s*:/m.test(text) }, body: text.replaceAll("\r\n", "\n") };
  }
}

/** Stores a note, unless one with the same text is there. `isVouched` lifts the outside mark from that one. */
export function saveNote(home: Home, note: NewNote, isVouched = false): Promise<SavedNote> {
  const { text, title, source, untrusted } = note;
  const suffix = contentSuffix(text);
  return withKnowledge(home, () => {
    for (const path of listFiles(home, LAYOUT.inbox, suffix)) {
      const stored = readText(home, path) ?? "";
      const { fields, body } = parseNote(stored, path);
      if (normalized(body) !== normalized(text)) continue;
      if (isVouched && isUntrusted(fields)) writeText(home, path, withFields(stored, { untrusted: undefined }, path));
      return { path, duplicate: true, untrusted: isUntrusted(fields) && !isVouched };
    }
    const time = now(home);
    const path = `${LAYOUT.inbox}/${rawName(time, title ?? text, text)}`;
    const created = time.toString({ timeZoneName: "never", smallestUnit: "second" });
    const fields = { title, created, source, untrusted: untrusted || undefined };
    writeText(home, path, formatMarkdown({ fields, body: `${text}\n` }));
    return { path, duplicate: false, untrusted };
  });
}
