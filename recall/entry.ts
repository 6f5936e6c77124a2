/** Turns one file into its index entry and terms. @module */
import { ifAccessible } from "../home/disk.ts";
import { KevinError, RefusedPath } from "../home/error.ts";
import { fileStamp, isSettled } from "../home/file_stamp.ts";
import { fileInfo } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { slug } from "../home/text.ts";
import { type Document, type ReadContext, readDocument } from "./document.ts";
import { type DocumentKind, kindAt } from "./kinds.ts";
import { passagesOf, shapeCode } from "./passages.ts";
import { rowTermsOf } from "./row_terms.ts";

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
}

/** An entry with the terms of each of its passages. */
export interface IndexedFile {
  entry: IndexEntry;
  passages: string[];
}

/** A short hash of a host's or project's name, for filtering. `My Shop` and `my-shop` get the same label. */
export function filterLabel(field: "host" | "project", name: string): string {
  return `${fingerprint(`${field} ${slug(name, name)}`).slice(0, 8)} `;
}

async function fillFromDocument(
  { redact }: ReadContext,
  document: Document,
  { entry, passages }: IndexedFile,
): Promise<void> {
  const projects = new Set(document.projects.filter(Boolean).map((name) => filterLabel("project", name)));
  entry.kind = document.kind;
  entry.labels = filterLabel("host", document.host ?? "") + [...projects].join("");
  const shapes: string[] = [];
  for (const { text, day, role } of document.sections) {
    if (entry.days.at(-1)?.[0] !== day) entry.days.push([day, passages.length]);
    for (const [at, passage] of passagesOf(await redact(text)).entries()) {
      shapes.push(shapeCode({ length: passage.length, role, isFirst: at === 0 }));
      passages.push(rowTermsOf(passage));
    }
  }
  entry.shapes = shapes.join("");
}

/** Reads a file for the index. One that cannot be searched gets an entry with no passages. */
export async function indexFile(context: ReadContext, key: string, path: string): Promise<IndexedFile> {
  const info = ifAccessible(() => fileInfo(context.home, path));
  const stamp = info && isSettled(info.ctime) ? fileStamp(info) : 0;
  const indexed: IndexedFile = {
    entry: { key, stamp, kind: kindAt(path), labels: "", days: [], shapes: "" },
    passages: [],
  };
  try {
    if (info?.isFile) await fillFromDocument(context, await readDocument(context, path, info), indexed);
    else if (info?.isDirectory) indexed.entry.problem = "its permissions do not let Kevin list the files in it";
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) {
      indexed.entry.problem = "its permissions do not let Kevin read it";
    } else if (error instanceof KevinError && !(error instanceof RefusedPath)) indexed.entry.problem = error.message;
    else throw error;
  }
  return indexed;
}
