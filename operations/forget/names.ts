/** Renames the files whose names were made from a text, and updates the links and paths that lead to them. @module */
import { basename, dirname } from "path";
import { documentName } from "../../home/documents.ts";
import { CONTENT_FOLDERS, LAYOUT } from "../../home/layout.ts";
import { occurrences, replaceSpans } from "../../home/redaction/span.ts";
import { untruncatedSlug } from "../../home/text.ts";
import { CONFLICTS } from "../history/state.ts";
import { textFinder } from "./finder.ts";

/** These names are part of the home's layout, and are never renamed. */
const RESERVED_NAME =
  /^(?:raw|inbox|lessons|retired|user|concepts|memory|tasks|archive|(?:index|replaced|README|TASKS)\.md)$/;

/** Splits a file name into its date, its words, and the short hash and extension after them. */
const NAME_PARTS = /^(\d{4}-\d\d-\d\d(?:-\d+(?=-))?-?|)(.*?)((?:-[\da-f]{4}|-[\da-f]{8})?\.\w+|)$/;

/** A long slug is truncated, so it may end in only a prefix of the text. A shorter prefix than this reveals nothing. */
const MIN_PREFIX_LENGTH = 4;
const TRUNCATED_SLUG_LENGTH = 47;

/** A file or folder to rename. `to` is in the same folder. */
export interface Rename {
  from: string;
  to: string;
}

/** Returns a function that says whether a path contains the text, in a name that can be changed. */
export function pathMatcher(text: string): (path: string) => boolean {
  const find = textFinder(text);
  return (path) =>
    isRenamable(path) && path.split("/").slice(1).some((name) => !RESERVED_NAME.test(name) && find(name).length > 0);
}

function isRenamable(path: string): boolean {
  return [...CONTENT_FOLDERS, CONFLICTS].includes(path.split("/")[0]!) && !path.startsWith(`${LAYOUT.sessions}/`);
}

/** A name with `word` in place of the text, in any spelling. Here even a short slug counts. */
export function nameWithout(name: string, text: string, word: string): string {
  const [, date, words, end] = NAME_PARTS.exec(name) ?? ["", "", name, ""];
  const [slugged, find] = [untruncatedSlug(text), textFinder(text)];
  const without = (part: string): string => replaceSpans(part, [...find(part), ...occurrences(part, slugged)], word);
  let rest = without(words!);
  for (
    let length = Math.min(slugged.length - 1, rest.length);
    length >= MIN_PREFIX_LENGTH && words!.length >= TRUNCATED_SLUG_LENGTH;
    length--
  ) {
    if (rest.endsWith(slugged.slice(0, length))) return date + rest.slice(0, -length) + word + end;
  }
  // The text may extend into what was parsed as the hash or the extension.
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
    if (name === basename(from) || RESERVED_NAME.test(basename(from))) continue;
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

/**
 * Returns a function that applies the renames to links, paths, `project:` fields and headings that consist of the name.
 * The same word in a sentence is not changed.
 */
export function linkUpdater(renames: Rename[]): (text: string) => string {
  const names = new Map(renames.map(({ from, to }) => [documentName(from).toLowerCase(), documentName(to)]));
  if (names.size === 0) return (text) => text;
  const any = [...names.keys()].map((name) => RegExp.escape(name)).join("|");
  const pattern = new RegExp(
    `(?<=\\[\\[|\\]\\(|/|^# |^project: *["']?)(?:${any})(?=\\]\\]|[|#/]|\\.md|["']?\\r?$)`,
    "gim",
  );
  return (text) => text.replace(pattern, (name) => names.get(name.toLowerCase()) ?? name);
}
