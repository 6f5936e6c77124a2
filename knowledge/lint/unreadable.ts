/** Finds the pages, notes, lessons and reports that cannot be read as they were meant. @module */
import { ifAccessible, isFileError } from "../../home/disk.ts";
import { listDocuments, wrongFormat } from "../../home/documents.ts";
import { KevinError, messageOf } from "../../home/error.ts";
import { listFiles, readText } from "../../home/files.ts";
import { type Markdown, parseLeniently } from "../../home/frontmatter.ts";
import { type Home, withoutFolders } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";

/** As much of a document as could be read. Nothing in it is redacted. */
export interface LenientDocument extends Markdown {
  /** The file's whole text. */
  text: string;
  /** What is wrong with the file, as a sentence that names it. */
  problem?: string;
}

/** Reads a document, whatever is wrong with it. */
export function readLeniently(home: Home, path: string): LenientDocument {
  try {
    const text = readText(home, path) ?? "";
    const { fields, body, problem } = parseLeniently(text, path);
    return { text, fields, body, problem: problem?.message };
  } catch (error) {
    if (!(error instanceof KevinError || isFileError(error))) throw error;
    const reason = error instanceof Deno.errors.PermissionDenied ? "permission denied" : messageOf(error);
    const problem = error instanceof KevinError ? error.message : `Cannot read ${path}: ${reason}.`;
    return { text: "", fields: {}, body: "", problem };
  }
}

/** What is wrong with each page, note, lesson and report that cannot be read. Nothing in it is redacted. */
export function unreadableDocuments(home: Home): string[] {
  const withoutSessions = withoutFolders(home, new Set([`${home.root}/${LAYOUT.sessions}`]));
  const unread = [LAYOUT.inbox, LAYOUT.lessons].flatMap((folder) =>
    ifAccessible(() => listFiles(home, folder, "")) ?? []
  )
    .filter(wrongFormat).map((path) => `Cannot read ${path}: ${wrongFormat(path)}.`);
  return [LAYOUT.knowledge, LAYOUT.reports].flatMap((folder) =>
    ifAccessible(() => listDocuments(withoutSessions, folder)) ?? []
  )
    .flatMap((path) => readLeniently(home, path).problem ?? []).concat(unread);
}
