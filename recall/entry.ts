/** Turns one file into its index entry and terms. @module */
import { ifAccessible } from "../home/disk.ts";
import { KevinError, RefusedPath } from "../home/error.ts";
import { fileStamp, isSettled } from "../home/file_stamp.ts";
import { fileInfo } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { slug } from "../home/text.ts";
import { type LongSession, longSession, type SessionPart } from "../sessions/parts.ts";
import { type Document, isLongSession, type ReadContext, readDocument, requireSearchableSize } from "./document.ts";
import { type DocumentKind, kindAt } from "./kinds.ts";
import { passagesOf, shapeCode } from "./passages.ts";
import { rowTermsOf } from "./row_terms.ts";
import { readSessionPart } from "./session_document.ts";

/** A document's metadata in the index. It holds none of the document's text. */
export interface IndexEntry {
  /** The file's key in `Sources`. */
  key: string;
  /**
   * The file's stamp when it was read. It is 0 if the file had only just changed, so that the next search reads it
   * again.
   */
  stamp: number;
  kind: DocumentKind;
  /** The `filterLabel` of the host and of each project, joined. */
  labels: string;
  /** Each day on which the document was written to, with the index of that day's first passage. */
  days: [day: string, passage: number][];
  /** The `shapeCode` of each passage. */
  shapes: string;
  /** Why the file cannot be searched, if it cannot. */
  problem?: string;
  /** The parts of a long session. */
  parts?: IndexedPart[];
}

/** A part of a long session, with what the entry has up to the end of it. */
export interface IndexedPart extends SessionPart {
  sections: number;
  passages: number;
  /** The length of the entry's `labels`. */
  labels: number;
  /** The index of the part that has the session's title, if any has. */
  titled?: number;
}

/** An entry with the terms of its passages, other than the first `kept`, which the index has already. */
export interface IndexedFile {
  entry: IndexEntry;
  kept: number;
  passages: string[];
}

/** A short hash of a host's or project's name, for filtering. `My Shop` and `my-shop` get the same label. */
export function filterLabel(field: "host" | "project", name: string): string {
  return `${fingerprint(`${field} ${slug(name, name)}`).slice(0, 8)} `;
}

async function addDocument(
  { redact }: ReadContext,
  document: Document,
  { entry, kept, passages }: IndexedFile,
): Promise<void> {
  const projects = [...new Set(document.projects)].filter(Boolean).map((name) => filterLabel("project", name));
  const labels = [...new Set([filterLabel("host", document.host ?? ""), ...projects])];
  entry.kind = document.kind;
  entry.labels += labels.filter((label) => !entry.labels.includes(label)).join("");
  const shapes: string[] = [];
  for (const { text, day, role } of document.sections) {
    if (entry.days.at(-1)?.[0] !== day) entry.days.push([day, kept + passages.length]);
    for (const [at, passage] of passagesOf(await redact(text)).entries()) {
      shapes.push(shapeCode({ length: passage.length, role, isFirst: at === 0 }));
      passages.push(rowTermsOf(passage));
    }
  }
  entry.shapes += shapes.join("");
}

/** Takes over the parts that are as the index has them. A last part is never kept, since it is read as the last. */
function keepUnchangedParts({ parts }: LongSession, indexed: IndexedFile, before: IndexEntry): void {
  const known = before.parts ?? [];
  const count = known.findIndex(({ hash }, at) => hash !== parts[at]?.hash || !parts[at + 1] || !known[at + 1]);
  const last = known[count - 1];
  if (!last) return;
  indexed.kept = last.passages;
  indexed.entry.parts = known.slice(0, count);
  indexed.entry.labels = before.labels.slice(0, last.labels);
  indexed.entry.days = before.days.filter(([, passage]) => passage < last.passages);
  indexed.entry.shapes = before.shapes.slice(0, last.passages);
}

async function addParts(
  context: ReadContext,
  session: LongSession,
  indexed: IndexedFile,
  before?: IndexEntry,
): Promise<void> {
  if (before) keepUnchangedParts(session, indexed, before);
  const { entry } = indexed;
  const parts = entry.parts ??= [];
  for (const { start, end, hash, firstTurn } of session.parts.slice(parts.length)) {
    const document = readSessionPart(context.home, session, parts.length);
    await addDocument(context, document, indexed);
    const { sections = 0, titled } = parts.at(-1) ?? {};
    parts.push({
      start,
      end,
      hash,
      firstTurn,
      sections: sections + document.sections.length,
      passages: entry.shapes.length,
      labels: entry.labels.length,
      titled: document.isNamed || (titled === undefined && document.title) ? parts.length : titled,
    });
  }
}

/**
 * Reads a file for the index. One that cannot be searched gets an entry with no passages. With the entry that
 * the index has, a long session is read from where it changed.
 */
export async function indexFile(
  context: ReadContext,
  key: string,
  path: string,
  before?: IndexEntry,
): Promise<IndexedFile> {
  const info = ifAccessible(() => fileInfo(context.home, path));
  const stamp = info && isSettled(info.ctime) ? fileStamp(info) : 0;
  const indexed: IndexedFile = {
    entry: { key, stamp, kind: kindAt(path), labels: "", days: [], shapes: "" },
    kept: 0,
    passages: [],
  };
  try {
    if (info?.isFile) requireSearchableSize(info);
    const long = info && isLongSession(path, info) && longSession(context.home, path);
    if (long) await addParts(context, long, indexed, before);
    else if (info?.isFile) {
      const document = await readDocument(context, path, info);
      await addDocument(context, document, indexed);
      indexed.entry.problem = document.problem;
    } else if (info?.isDirectory) indexed.entry.problem = "its permissions do not let Kevin list the files in it";
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) {
      indexed.entry.problem = "its permissions do not let Kevin read it";
    } else if (error instanceof KevinError && !(error instanceof RefusedPath)) indexed.entry.problem = error.message;
    else throw error;
  }
  return indexed;
}
