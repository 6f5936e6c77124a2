/** A ranked document read from its file as that is now. @module */
import { ifAccessible } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { fileInfo } from "../home/files.ts";
import { type Document, readDocument, type Reader } from "./document.ts";
import { passagesOf } from "./passages.ts";
import type { Ranked } from "./rank.ts";

/** A ranked document with its text. */
export interface Reading extends Ranked {
  path: string;
  document: Document;
  /** The redacted passages of one section. */
  passagesIn(section: number): Promise<string[]>;
}

/** Reads a ranked document, or gives `undefined` when its file can no longer be read. */
export async function readRanked(reader: Reader, path: string, ranked: Ranked): Promise<Reading | undefined> {
  const info = ifAccessible(() => fileInfo(reader.home, path));
  if (!info?.isFile) return undefined;
  try {
    const document = await readDocument(reader, path, info);
    const sections: Promise<string[]>[] = [];
    const passagesIn = (at: number): Promise<string[]> =>
      sections[at] ??= reader.redact(document.sections[at]?.text ?? "").then(passagesOf);
    return { ...ranked, path, document, passagesIn };
  } catch (error) {
    // It changed this moment, and the next search will say how.
    if (error instanceof KevinError || error instanceof Deno.errors.PermissionDenied) return undefined;
    throw error;
  }
}
