/** Reads a session or other markdown file into the one structure that recall indexes. @module */
import { basename } from "path";
import { readIfText } from "../home/derived_files.ts";
import { isWithin } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { isUntrusted } from "../home/fields.ts";
import { MAX_FILE_BYTES } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import type { Redact } from "../home/redaction/mod.ts";
import { looseFields } from "../home/loose_fields.ts";
import { dayInFileName, writtenTime } from "../home/written_date.ts";
import { LONG_SESSION_BYTES, longSession } from "../sessions/parts.ts";
import { parseHeader } from "../sessions/parse.ts";
import { readSessionText } from "../sessions/read.ts";
import { derivedId, idInName } from "../tasks/format/ids.ts";
import { placeOf } from "../tasks/index/project_folders.ts";
import { type DocumentKind, kindAt } from "./kinds.ts";
import { splitBody } from "./markdown_body.ts";
import { readSessionPart, sessionDocument, withoutColours } from "./session_document.ts";

/** A part of a document that is redacted as a whole, such as a turn, a title or a body. */
export interface Section {
  text: string;
  /** The day that it was written, as `2026-05-04`. */
  day: string;
  /** When it was written, in milliseconds, if that is known. It orders the sections of one day. */
  time?: number;
  /**
   * An `echo` is a turn that only asks for or repeats what is already in memory. `outdated` is a page's replaced
   * lines or a retired lesson, and `fields` is the frontmatter.
   */
  role: "title" | "text" | "echo" | "outdated" | "fields";
  /** In a session, the index of its turn. */
  turn?: number;
  /** In a session, whether the agent wrote it. */
  isReply?: boolean;
  /** For a turn that work followed, its text without the lines about that work. */
  said?: string;
}

/** A parsed file. Its text is not redacted yet. */
export interface Document {
  kind: DocumentKind;
  id: string;
  title: string;
  /** Whether the title is a name that the user gave to a session. */
  isNamed?: boolean;
  host?: string;
  /** The names of the projects that it belongs to. */
  projects: string[];
  /** Whether it is a session from a linked folder. */
  isLinked?: boolean;
  /** The paths of the sessions and notes that it was compiled from. */
  sources: string[];
  isUntrusted: boolean;
  /** Why some of its words cannot be searched. */
  problem?: string;
  sections: Section[];
}

export interface ReadContext {
  home: Home;
  redact: Redact;
  timeZone: string;
}

const DAY = /\d{4}-\d\d-\d\d/;
const DATE_FIELDS = ["updated", "created"];
/** Frontmatter fields that are not indexed as `key: value` lines. */
const UNINDEXED_FIELDS = new Set([...DATE_FIELDS, "title", "sources", "hash", "untrusted"]);

async function splitFrontmatter(
  text: string,
  path: string,
): Promise<{ fields: Record<string, unknown>; body: string }> {
  if (!/^\s*---/.test(text)) return { fields: looseFields(text).fields, body: text };
  return (await import("../home/frontmatter.ts")).parseLeniently(text, path);
}

/** The scalar values in a field. The depth is limited because a YAML alias can form a cycle. */
function valuesOf(field: unknown, depth = 3): string[] {
  if (typeof field !== "object") return field === undefined ? [] : [String(field)];
  return field === null || depth === 0 ? [] : Object.values(field).flatMap((value) => valuesOf(value, depth - 1));
}

function fieldLines(field: unknown, key: string, depth = 3): string[] {
  if (typeof field !== "object" || field === null || Array.isArray(field) || depth === 0) {
    const values = valuesOf(field).join(", ");
    return values ? [`${key}: ${values}`] : [];
  }
  // Each value stays beside its own key, because redaction recognises a password by its key.
  return Object.entries(field).flatMap(([inner, value]) => fieldLines(value, inner, depth - 1));
}

/** The day of the first of these dates that means one, or else of `fallback`. */
function dayOf(dates: (string | undefined)[], fallback: Date, timeZone: string): string {
  const written = dates.flatMap((date) => [date, DAY.exec(date ?? "")?.[0]]).values()
    .map((date) => date && writtenTime(date, timeZone)).find(Boolean);
  return (written || fallback.toTemporalInstant().toZonedDateTimeISO(timeZone)).toPlainDate().toString();
}

async function markdownDocument(context: ReadContext, path: string, text: string, modified: Date): Promise<Document> {
  const { fields, body } = await splitFrontmatter(text, path);
  const first = (key: string): string | undefined => valuesOf(fields[key])[0];
  const kind = kindAt(path) === "session" ? "note" : kindAt(path);
  const project = kind === "task" || kind === "project"
    ? placeOf(path)?.project ?? path.split("/").slice(1, -1)[0]
    : undefined;
  const file = basename(path).replace(/\.\w+$/, "");
  const name = /^readme$/i.test(file) ? project ?? file : file;
  const { inForce, outdated } = splitBody(body, "excalidraw-plugin" in fields || /\.excalidraw$/i.test(file));
  // Only the first line can be a title, since a later heading may lie inside `<private>` tags.
  const heading = first("title") ?? /^\s*#{1,3}[ \t]+(\S.*)/.exec(inForce)?.[1];
  const opening = kind === "note" || kind === "lesson" ? inForce.trim() || undefined : undefined;
  const isRetired = isWithin(path, `${LAYOUT.lessons}/retired`);
  const day = dayOf([...DATE_FIELDS.map(first), dayInFileName(path), DAY.exec(path)?.[0]], modified, context.timeZone);
  const time = Date.parse(DATE_FIELDS.map(first).find((written) => written?.includes(":")) ?? "") || modified.getTime();
  const fieldText = Object.entries(fields).flatMap(([key, value]) =>
    UNINDEXED_FIELDS.has(key) ? [] : fieldLines(value, key)
  );
  return {
    kind,
    id: first("id") ??
      (kind === "task" && !idInName(path, first("moved_from"))
        ? derivedId(first("moved_from") ?? project!, path)
        : name),
    title: (isRetired ? "Retired: " : "") + (heading ?? opening ?? name),
    host: first("host"),
    projects: [
      ...new Set(project ? [project, ...project.split("/")] : []),
      ...valuesOf(fields.project),
      ...valuesOf(fields.projects),
    ],
    sources: kind === "page" ? valuesOf(fields.sources) : [],
    isUntrusted: isUntrusted(fields),
    sections: [
      { text: [heading ?? "", name, ...valuesOf(fields.aliases)].join("\n"), day, role: "title" },
      { text: inForce, day, time, role: isRetired ? "outdated" : "text" },
      ...outdated ? [{ text: outdated, day, role: "outdated" } as const] : [],
      { text: fieldText.join("\n"), day, role: "fields" },
    ],
  };
}

/** Throws a `KevinError` for a file that is too large to search. */
export function requireSearchableSize({ size }: Deno.FileInfo): void {
  if (size > MAX_FILE_BYTES) throw new KevinError(`it is over ${MAX_FILE_BYTES >> 20} MiB. Split it`);
}

/** Whether a file may be a session that is read in parts. */
export function isLongSession(path: string, { size }: Deno.FileInfo): boolean {
  return size > LONG_SESSION_BYTES && kindAt(path) === "session";
}

const NOT_UTF8 = "it is not UTF-8 text. Save it as UTF-8";

/** Reads and parses a whole file. If the file cannot be searched, it throws a `KevinError` that says why. */
export async function readDocument(context: ReadContext, path: string, info: Deno.FileInfo): Promise<Document> {
  requireSearchableSize(info);
  const long = isLongSession(path, info) && longSession(context.home, path);
  if (long) {
    const parts = long.parts.map((_, at) => readSessionPart(context.home, long, at));
    return {
      ...parts.findLast(({ isNamed }) => isNamed) ?? parts.find(({ title }) => title) ?? parts[0]!,
      projects: parts.flatMap(({ projects }) => projects),
      sections: parts.flatMap(({ sections }) => sections),
    };
  }
  const text = withoutColours(readSessionText(context.home, path) ?? "");
  const header = kindAt(path) === "session" && parseHeader(text, path);
  if (header) return sessionDocument(header, text);
  // This is how UTF-16 starts when it is read as UTF-8.
  if (/^\uFFFD{2}|^.?\0.\0/s.test(text)) throw new KevinError(NOT_UTF8);
  const document = await markdownDocument(context, path, text.replace(/\r\n?/g, "\n"), info.mtime ?? new Date());
  const isGarbled = text.includes("\uFFFD") && readIfText(context.home, path) === undefined;
  return isGarbled ? { ...document, problem: NOT_UTF8 } : document;
}
