/** The one rule for which files count as a task, lesson, note, page or report. @module */
import { isConflictCopy } from "./conflict_copy.ts";
import { listFiles } from "./files.ts";
import type { Home } from "./home.ts";

const EXTENSION = /\.(?:md|markdown|mdown|mkd|(?:md\.)?te?xt)$/i;

/** Whether a file is markdown or plain text, going by its extension in any case. */
export function isDocument(path: string): boolean {
  return path.endsWith(".md") || EXTENSION.test(path);
}

/** Why a file that was probably meant as a document is not read, if it is one: TextEdit saves RTF unless told not to. */
export function wrongFormat(path: string): string | undefined {
  if (/\.rtf$/i.test(path)) return "it is rich text; save it as plain text, with a name that ends in .md";
  return /(?:^|\/)[^./]+$/.test(path) ? "its name must end in .md" : undefined;
}

/** A path without a document's extension. */
export function withoutExtension(path: string): string {
  return path.replace(EXTENSION, "");
}

/** A document's name, without its folder and extension. */
export function documentName(path: string): string {
  return withoutExtension(path.slice(path.lastIndexOf("/") + 1));
}

/** Whether a file describes the folder that it is in. */
export function isReadme(path: string): boolean {
  return /(?:^|\/)readme\.\w+$/i.test(path) && isDocument(path);
}

/** The readable documents under a folder, at any depth, in name order, without conflict copies. */
export function listDocuments(home: Home, folder: string): string[] {
  return listFiles(home, folder, "").filter((path) => isDocument(path) && !isConflictCopy(`${home.root}/${path}`));
}
