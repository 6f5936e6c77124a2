/** Finds a text in a home's files and in their names. It changes nothing. @module */
import { decode, ifPresent, isFileError, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { MAX_FILE_BYTES } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { unquote } from "../../sessions/format.ts";
import { unescaped } from "./escapes.ts";
import { staysInLowerCase, textFinder } from "./finder.ts";
import { nameWithout, pathMatcher } from "./names.ts";
import { listHomeFiles, type Remark, rewriteMethodOf } from "./searched_files.ts";

/** The result of searching a home for a text. */
export interface TextMatches {
  /** The files that contain the text. A count of 0 means that only the file's path does. */
  files: { path: string; count: number }[];
  /** Each spelling of the text that was found. */
  forms: Set<string>;
  /** The files that have a short name in lower case. That may be another word, so it is reported and not removed. */
  lowerCase: string[];
  /** The files in which nothing was found, but which could not be searched in full. */
  unsearched: Remark[];
}

/** A file's text. With a `flaw`, it is only as much as can be made out, and writing it back would damage the file. */
export function readSearchable(home: Home, path: string): { text: string; flaw?: string } {
  const file = `${home.root}/${path}`;
  let bytes = new Uint8Array();
  try {
    if ((stat(file)?.size ?? 0) > MAX_FILE_BYTES) return { text: "", flaw: `is over ${MAX_FILE_BYTES >> 20} MiB` };
    bytes = ifPresent(() => Deno.readFileSync(file)) ?? bytes;
    if (!bytes.includes(0)) return { text: decode(bytes, path) };
  } catch (error) {
    if (isFileError(error)) return { text: "", flaw: "cannot be read" };
    if (!(error instanceof KevinError)) throw error;
  }
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return { text: new TextDecoder(encoding).decode(bytes), flaw: "is not UTF-8 text" };
}

/** Searches these files for a text. By default it searches every file that Kevin may edit. */
export function findText(home: Home, text: string, paths: string[] = listHomeFiles(home).editable): TextMatches {
  const [find, isInPath] = [textFinder(text), pathMatcher(text)];
  const findAnyCase = staysInLowerCase(text) ? textFinder(text.toLowerCase()) : undefined;
  const found: TextMatches = { files: [], forms: new Set(), lowerCase: [], unsearched: [] };
  for (const path of paths) {
    const [{ text: raw, flaw }, method] = [readSearchable(home, path), rewriteMethodOf(path)];
    const plain = method === "session" ? unquote(raw.replaceAll("\r\n", "\n")) : raw;
    // Strings in JSON, in frontmatter and in Kevin's records may have escapes.
    const [content, spans] = [...new Set([plain, unescaped(plain)])].map((it) => [it, find(it)] as const)
      .reduce((most, next) => next[1].length > most[1].length ? next : most);
    for (const span of spans) found.forms.add(content.slice(...span));
    if (spans.length > 0 || isInPath(path)) found.files.push({ path, count: spans.length });
    else if (flaw && !path.startsWith(LAYOUT.cache)) {
      found.unsearched.push({ path, why: `${flaw}, and could not be searched` });
    }
    if (findAnyCase && !path.startsWith(".state/") && findAnyCase(content).length > spans.length) {
      found.lowerCase.push(path);
    }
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
