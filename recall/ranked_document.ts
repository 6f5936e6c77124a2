/** Loads the current text of a ranked document from its file. @module */
import { ifAccessible } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { fileInfo } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { readHeader } from "../sessions/names.ts";
import { longSession } from "../sessions/parts.ts";
import { type Document, type ReadContext, readDocument, type Section } from "./document.ts";
import type { IndexedPart } from "./entry.ts";
import { passagesOf } from "./passages.ts";
import type { RankedDocument } from "./rank.ts";
import { readSessionPart } from "./session_document.ts";

/** A ranked document with its text. */
export interface LoadedDocument extends RankedDocument {
  path: string;
  document: Document;
  /** The sentence of the passage that answers the question, if that is known. */
  focus?: string;
  /** The redacted passages of one section. */
  passagesIn(section: number): Promise<string[]>;
}

/** A long session whose sections are read from the file, a part at a time, when they are first used. */
function readInParts(home: Home, path: string, size: number, indexed: IndexedPart[]): Document | undefined {
  const [last, header] = [indexed.at(-1)!, readHeader(home, path)];
  // If the index is behind, as it can be for the prompt hook, the parts may have moved or been undone since.
  const session = size === last.end ? header && { header, parts: indexed } : longSession(home, path);
  if (!session) return undefined;
  const documents: Document[] = [];
  const partAt = (at: number): Document => documents[at] ??= readSessionPart(home, session, at);
  const sectionAt = (section: number): Section | undefined => {
    const at = indexed.findIndex(({ sections }) => section < sections);
    return at < 0 ? undefined : partAt(at).sections[section - (indexed[at - 1]?.sections ?? 0)];
  };
  const sections = new Proxy(Array(last.sections).fill(undefined), {
    get: (array, key) => /^\d+$/.test(String(key)) ? sectionAt(Number(key)) : Reflect.get(array, key),
  });
  return { ...partAt(last.titled ?? 0), sections };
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
    const { parts } = ranked.entry;
    const document = (parts && readInParts(context.home, path, info.size, parts)) ??
      await readDocument(context, path, info);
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
