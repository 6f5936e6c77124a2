import { readIfText } from "../derived.ts";
import { fileInfo } from "../files.ts";
import type { Home } from "../home.ts";
import { timeZone } from "../identity.ts";
import { loadRedactor } from "../redaction/mod.ts";
import { clip, oneLine } from "../text.ts";
import { mendMerged } from "./merged.ts";
import { isUntrusted, parseNote } from "./notes.ts";
import { dayIn, textField } from "./page.ts";
import type { PageEntry } from "./pages.ts";
import { stem } from "./raw_names.ts";

/** A function that describes any markdown file, whatever the state of its frontmatter. */
export async function pageDescriber(home: Home): Promise<(path: string) => Promise<PageEntry>> {
  const [redact, zone] = [await loadRedactor(home, "show"), timeZone(home)];
  return async (path) => {
    const { fields, body } = parseNote(mendMerged(readIfText(home, path) ?? ""), path);
    const saved = Temporal.Instant.fromEpochMilliseconds(fileInfo(home, path)?.mtime?.getTime() ?? 0);
    const title = textField(fields.title) || /^# +(.+)/m.exec(await redact(body))?.[1] || stem(path);
    return {
      path,
      title: clip(oneLine(await redact(title)), 120),
      summary: clip(oneLine(await redact(textField(fields.summary ?? fields.description))), 200),
      updated: dayIn(fields.updated ?? fields.date) ?? saved.toZonedDateTimeISO(zone).toPlainDate().toString(),
      untrusted: isUntrusted(fields),
    };
  };
}
