/** Loads the current text of a ranked document from its file. @module */
import { ifAccessible } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { fileInfo } from "../home/files.ts";
import { type Document, type ReadContext, readDocument } from "./document.ts";
import { passagesOf } from "./passages.ts";
import type { RankedDocument } from "./rank.ts";

/** A ranked document with its text. */
export interface LoadedDocument extends RankedDocument {
  path: string;
  document: Document;
  /** The sentence of the passage that answers the question, if that is known. */
  focus?: string;
  /** The redacted passages of one section. */
  passagesIn(section: number): Promise<string[]>;
}

/** Reads a ranked document, or gives `undefined` when its file can no longer be read. */
export async function loadDocument(
  context: ReadContext,
  path: string,
  ranked: RankedDocument,
): Promise<LoadedDocument | undefined> {
  const info = ifAccessible(() => fileInfo(context.home, path));
  if (!info?.isFile) return undefined;
  try {
    const document = await readDocument(context, path, info);
    const sections: Promise<string[]>[] = [];
    const passagesIn = (at: number): Promise<string[]> =>
      sections[at] ??= context.redact(document.sections[at]?.text ?? "").then(passagesOf);
    return { ...ranked, path, document, passagesIn };
  } catch (error) {
    // The file has just changed. The next search indexes it again and reports the problem.
    if (error instanceof KevinError || error instanceof Deno.errors.PermissionDenied) return undefined;
    throw error;
  }
}
