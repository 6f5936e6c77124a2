/** File names that were made from a text, and the links and paths that lead to them. @module */
import { basename, dirname } from "path";
import { CONTENT_FOLDERS, LAYOUT } from "../../home/layout.ts";
import { occurrences, replaceSpans } from "../../home/redaction/span.ts";

/** Names that are the home's structure, whatever is being forgotten. */
const FIXED = /^(?:raw|inbox|lessons|retired|user|concepts|memory|tasks|archive|(?:index|replaced|README|TASKS)\.md)$/;

/** A name's date, its words, and the short hash and extension after them. */
const PARTS = /^(\d{4}-\d\d-\d\d(?:-\d+(?=-))?-?|)(.*?)((?:-[\da-f]{4}|-[\da-f]{8})?\.\w+|)$/;

/** A name's words are cut, so they may end in only the start of the text. Less than this gives nothing away. */
const MIN_START = 4;
const CUT_LENGTH = 47;
const MIN_TELLING = 8;

/** A file or folder to rename. `to` is in the same folder. */
export interface Rename {
  from: string;
  to: string;
}

function wholeSlug(text: string): string {
  return text.normalize("NFC").toLowerCase().replace(/['’]/g, "").match(/[\p{L}\p{N}\p{M}]+/gu)?.join("-") ?? "";
}

/** A test of whether a path gives the text away by itself. A short text in lower case may be any other word. */
export function namesText(text: string): (path: string) => boolean {
  const wanted = [text, ...[wholeSlug(text)].filter(({ length }) => length >= MIN_TELLING)];
  return (path) =>
    isRenamable(path) &&
    path.split("/").slice(1).some((name) => !FIXED.test(name) && wanted.some((it) => occurrences(name, it).length > 0));
}

function isRenamable(path: string): boolean {
  return CONTENT_FOLDERS.includes(path.split("/")[0]!) && !path.startsWith(`${LAYOUT.sessions}/`);
}

/** A name with `word` in place of the text, whether that is spelled as it is or as file names spell it. */
export function nameWithout(name: string, text: string, word: string): string {
  const [, date, words, end] = PARTS.exec(name) ?? ["", "", name, ""];
  const slugged = wholeSlug(text);
  const without = (part: string): string =>
    replaceSpans(part, [text, slugged].flatMap((it) => occurrences(part, it)), word);
  let rest = without(words!);
  for (
    let length = Math.min(slugged.length - 1, rest.length);
    length >= MIN_START && words!.length >= CUT_LENGTH;
    length--
  ) {
    if (rest.endsWith(slugged.slice(0, length))) return date + rest.slice(0, -length) + word + end;
  }
  // The text may run on into what looked like a hash or an extension.
  if (rest === words) rest = without(words + end!);
  else rest += end;
  return date + (name.endsWith(".md") && !rest.endsWith(".md") ? words! + end : rest);
}

/** The renames that take the text out of these paths: files first, then the folders above them. */
export function planRenames(paths: string[], text: string, word: string, exists: (path: string) => boolean): Rename[] {
  const candidates = new Set(
    paths.filter(isRenamable)
      .flatMap((path) => path.split("/").map((_, depth, names) => names.slice(0, depth + 1).join("/")).slice(1)),
  );
  const renames: Rename[] = [];
  for (const from of [...candidates].sort((a, b) => b.split("/").length - a.split("/").length)) {
    const name = nameWithout(basename(from), text, word);
    if (name === basename(from) || FIXED.test(basename(from))) continue;
    let to = `${dirname(from)}/${name}`;
    for (let count = 2; exists(to) || renames.some((other) => other.to === to); count++) {
      to = `${dirname(from)}/${name.replace(word, `${word}-${count}`)}`;
    }
    renames.push({ from, to });
  }
  return renames;
}

/** Where a path is once the renames are made. */
export function renamedPath(path: string, renames: Rename[]): string {
  return renames.reduce((at, { from, to }) => `${at}/`.startsWith(`${from}/`) ? to + at.slice(from.length) : at, path);
}

/** A function that brings links, paths and a heading that is only the name up to date. The word in a sentence stays. */
export function relinker(renames: Rename[]): (text: string) => string {
  const stem = (path: string): string => basename(path).replace(/\.md$/, "");
  const names = new Map(renames.map(({ from, to }) => [stem(from).toLowerCase(), stem(to)]));
  if (names.size === 0) return (text) => text;
  const any = [...names.keys()].map((name) => RegExp.escape(name)).join("|");
  const pattern = new RegExp(
    `(?<=\\[\\[|\\]\\(|/|^# |^project: *["']?)(?:${any})(?=\\]\\]|[|#/]|\\.md|["']?\\r?$)`,
    "gim",
  );
  return (text) => text.replace(pattern, (name) => names.get(name.toLowerCase()) ?? name);
}
