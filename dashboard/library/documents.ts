/** Lists the pages, lessons, notes, reports and other documents. @module */
import { basename } from "path";
import { ifAccessible, isWithin } from "../../home/disk.ts";
import { documentName } from "../../home/documents.ts";
import { isUntrusted } from "../../home/fields.ts";
import { fileInfo } from "../../home/files.ts";
import { IDENTITY_STACK, LAYOUT } from "../../home/layout.ts";
import { clip, oneLine } from "../../home/text.ts";
import { dayAt } from "../../home/time.ts";
import { lessonsInForce, REASON_SUFFIX, RETIRED_FOLDER } from "../../knowledge/lessons/read.ts";
import { readLeniently } from "../../knowledge/lint/unreadable.ts";
import { dayIn, textField } from "../../knowledge/pages/page.ts";
import { kindAt } from "../../recall/kinds.ts";
import { redactPath } from "../../tasks/redact.ts";
import { ascending } from "../../tasks/views/urgency.ts";
import { type DocumentItem, fileAddress } from "./item.ts";
import { ifReadable, perFile, type Reader } from "./reader.ts";

/** The documents at the home's root. */
export const ROOT_DOCUMENTS: readonly string[] = [...IDENTITY_STACK, LAYOUT.manual];

/** A line of markdown as plain words. */
export function plainLine(markdown: string): string {
  return oneLine(markdown).replace(/\[\[(?:[^[\]|]*\|)?([^[\]]*)\]\]|!?\[([^[\]]*)\]\([^()]*\)/g, "$1$2")
    .replace(/\*\*|`|~~|(?<=^| )(?:#{1,6}|- \[.\]) |^[-*>] /g, "");
}

function kindOf(path: string): DocumentItem["kind"] {
  const kind = ROOT_DOCUMENTS.includes(path) ? "identity" : kindAt(path);
  return kind === "task" ? "project" : kind === "session" ? "note" : kind;
}

async function describe({ home, redact, zone }: Reader, path: string): Promise<DocumentItem> {
  const kind = kindOf(path);
  const { fields, body: raw, problem } = readLeniently(home, path);
  const body = await redact(raw);
  const headingIn = (text: string): string => /^\s*# +(.+)/.exec(text)?.[1] ?? "";
  const given = textField(fields.title);
  const heading = await redact(given) || headingIn(body);
  const prose = problem ? "" : /^(?:[-*] )?([^#\s|`<-].{0,600})/m.exec(body)?.[1] ?? "";
  const isUntitled = kind === "lesson" || (kind === "note" && !heading);
  // The file of a lesson, or of a note with no title, is named after its first words.
  const shownPath = kind === "lesson" || (kind === "note" && !given)
    ? await redactPath(path, raw.trim().slice(0, 200), body.trim().slice(0, 200), redact)
    : await redactPath(path, given || headingIn(raw), heading, redact);
  const opening = isUntitled ? plainLine(prose) : kind === "identity" ? basename(path) : "";
  const saved = (): string => dayAt(ifAccessible(() => fileInfo(home, path))?.mtime?.getTime() ?? Date.now(), zone);
  const dates = kind === "report" ? [fields.date, fields.created] : [fields.updated, fields.created];
  return {
    kind,
    path,
    shownPath,
    address: fileAddress(path, shownPath),
    title: clip(opening || plainLine(heading) || documentName(shownPath), 200),
    summary: clip(plainLine(await redact(textField(fields.summary)) || (isUntitled ? "" : prose)), 300),
    day: [...dates, /\d{4}-\d\d-\d\d/.exec(path)?.[0]].map(dayIn).find(Boolean) ?? saved(),
    untrusted: isUntrusted(fields),
    problem: problem && clip(await redact(problem.replace(path, shownPath)), 400),
    isRetired: isWithin(path, RETIRED_FOLDER),
  };
}

/** The documents at these paths, newest first. */
export async function listDocumentItems(reader: Reader, paths: string[]): Promise<DocumentItem[]> {
  const inForce = new Map(
    (await ifReadable(() => lessonsInForce(reader.home)))?.lessons.map((lesson) => [lesson.path, lesson]),
  );
  const items: DocumentItem[] = [];
  for (const path of paths) {
    if (isWithin(path, RETIRED_FOLDER) && path.endsWith(REASON_SUFFIX)) continue;
    const [item, lesson] = [await perFile(reader, describe, path), inForce.get(path)];
    items.push(lesson ? { ...item, lesson, title: clip(plainLine(lesson.text), 200) } : item);
  }
  return items.sort((a, b) => ascending(b.day, a.day) || ascending(b.path, a.path));
}
