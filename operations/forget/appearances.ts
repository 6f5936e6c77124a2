/** Finds a text in a home's files and in their names. It changes nothing. @module */
import { decode, ifPresent, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { MAX_FILE_BYTES } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { unquote } from "../../sessions/format.ts";
import { textFinder } from "./finder.ts";
import { nameWithout, pathMatcher } from "./names.ts";
import { listHomeFiles, rewriteMethodOf } from "./searched_files.ts";

/** The result of searching a home for a text. */
export interface TextMatches {
  /** The files that contain the text. A count of 0 means that only the file's path does. */
  files: { path: string; count: number }[];
  /** Each spelling of the text that was found. */
  forms: Set<string>;
  /**
   * The files that contain a short text in a different case. That may be another word, so it is reported and not
   * removed.
   */
  otherCase: string[];
}

/** A file's bytes, unless it has gone or is too large to be text. */
function bytesOf(home: Home, path: string): Uint8Array | undefined {
  const file = `${home.root}/${path}`;
  return (stat(file)?.size ?? 0) > MAX_FILE_BYTES ? undefined : ifPresent(() => Deno.readFileSync(file));
}

/** A file's text, or `undefined` when rewriting it as text would damage it. */
export function editableText(home: Home, path: string): string | undefined {
  try {
    const bytes = bytesOf(home, path);
    return bytes?.includes(0) ? undefined : bytes && decode(bytes, path);
  } catch (error) {
    if (error instanceof KevinError) return undefined;
    throw error;
  }
}

/** Searches these files for a text. By default it searches every file that Kevin may edit. */
export function findText(home: Home, text: string, paths: string[] = listHomeFiles(home).editable): TextMatches {
  const [find, findAnyCase, isInPath] = [textFinder(text), textFinder(text, true), pathMatcher(text)];
  const found: TextMatches = { files: [], forms: new Set(), otherCase: [] };
  for (const path of paths) {
    const raw = new TextDecoder().decode(bytesOf(home, path));
    const content = rewriteMethodOf(path) === "session" ? unquote(raw.replaceAll("\r\n", "\n")) : raw;
    const anyCase = findAnyCase(content);
    const spans = anyCase.length > 0 ? find(content) : [];
    for (const span of spans) found.forms.add(content.slice(...span));
    if (spans.length > 0 || isInPath(path)) found.files.push({ path, count: spans.length });
    if (anyCase.length > spans.length && !path.startsWith(".state/")) found.otherCase.push(path);
  }
  return found;
}

/** A file that holds a text, and how often. */
export interface Appearance {
  path: string;
  count: number;
}

/** The matching files in a form that is safe to print: where a path contains the text, `…` replaces it. */
export function maskedAppearances({ files }: TextMatches, text: string): Appearance[] {
  return files.map(({ path, count }) => ({
    path: path.split("/").map((name) => nameWithout(name, text, "…")).join("/"),
    count: Math.max(count, 1),
  }));
}
