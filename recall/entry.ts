/** What the index holds of one file. @module */
import { ifAccessible } from "../home/disk.ts";
import { fileStamp, isSettled } from "../home/file_stamp.ts";
import { KevinError, RefusedPath } from "../home/error.ts";
import { fileInfo } from "../home/files.ts";
import { fingerprint } from "../home/fingerprint.ts";
import { slug } from "../home/text.ts";
import { type Document, readDocument, type Reader } from "./document.ts";
import { type Kind, kindAt } from "./kinds.ts";
import { passagesOf, shapeCode } from "./passages.ts";
import { termsOf } from "./terms.ts";

/** What is known of a document besides its terms. None of it is the document's text. */
export interface Entry {
  /** Its source's key. */
  key: string;
  /** Its source's stamp when it was read, or 0 to have it read again. */
  stamp: number;
  kind: Kind;
  /** A `label` for its host and for each of its projects. */
  labels: string;
  /** Each day on which it was written to, with the first passage of that day. */
  days: [day: string, passage: number][];
  /** The `shapeCode` of each passage. */
  shapes: string;
  /** Why it cannot be searched. */
  problem?: string;
}

/** An entry with the terms of each of its passages. */
export interface Indexed {
  entry: Entry;
  passages: string[];
}

/** A host or a project as an entry holds it. `My Shop` and `my-shop` are the same. */
export function label(field: "host" | "project", name: string): string {
  return `${fingerprint(`${field} ${slug(name, name)}`).slice(0, 8)} `;
}

async function describe({ redact }: Reader, document: Document, { entry, passages }: Indexed): Promise<void> {
  const projects = new Set(document.projects.filter(Boolean).map((name) => label("project", name)));
  entry.kind = document.kind;
  entry.labels = label("host", document.host ?? "") + [...projects].join("");
  const shapes: string[] = [];
  for (const { text, day, role } of document.sections) {
    if (entry.days.at(-1)?.[0] !== day) entry.days.push([day, passages.length]);
    for (const [at, passage] of passagesOf(await redact(text)).entries()) {
      shapes.push(shapeCode({ length: passage.length, role, isFirst: at === 0 }));
      passages.push(termsOf(passage));
    }
  }
  entry.shapes = shapes.join("");
}

/** Reads a file for the index. One that cannot be searched gets an entry with no passages. */
export async function indexFile(reader: Reader, key: string, path: string): Promise<Indexed> {
  const info = ifAccessible(() => fileInfo(reader.home, path));
  const stamp = info && isSettled(info.ctime) ? fileStamp(info) : 0;
  const indexed: Indexed = {
    entry: { key, stamp, kind: kindAt(path), labels: "", days: [], shapes: "" },
    passages: [],
  };
  try {
    if (info?.isFile) await describe(reader, await readDocument(reader, path, info), indexed);
  } catch (error) {
    if (error instanceof Deno.errors.PermissionDenied) {
      indexed.entry.problem = "its permissions do not let Kevin read it";
    } else if (error instanceof KevinError && !(error instanceof RefusedPath)) indexed.entry.problem = error.message;
    else throw error;
  }
  return indexed;
}
