/** Follows the links between a home's documents, both ways. @module */
import { readIfText } from "../../home/derived_files.ts";
import { ifAccessible } from "../../home/disk.ts";
import { documentName } from "../../home/documents.ts";
import { type LinkResolver, linkResolver, linksIn } from "../../knowledge/pages/links.ts";
import { idInName } from "../../tasks/format/ids.ts";
import type { Item } from "./item.ts";
import type { Library } from "./library.ts";
import { perFile, type Reader } from "./reader.ts";

const resolvers = new WeakMap<Library, LinkResolver>();
const backlinks = new WeakMap<Library, Promise<Map<Item, Set<Item>>>>();

/** What a link in the file `from` leads to. A link to a task holds when the task has moved or is named by its id. */
export function linkTarget(library: Library, target: string, from: string): Item | undefined {
  const exact = library.byPath.get(target);
  if (exact) return exact;
  if (!resolvers.has(library)) resolvers.set(library, linkResolver([...library.byPath.keys()]));
  const folder = from.slice(0, from.lastIndexOf("/") + 1);
  const paths = resolvers.get(library)!(target, from);
  const path = paths.find((path) => path.startsWith(folder)) ?? paths[0];
  return library.byPath.get(path ?? "") ?? library.tasks.byId.get(idInName(documentName(target)) ?? "");
}

/** Splits a wikilink's target. A `#` starts a heading, unless it is part of a file's name, as in `[[C# notes]]`. */
export function nameAndHeading(library: Library, target: string, from: string): [name: string, heading: string] {
  const [name = "", ...headings] = target.includes("#") && linkTarget(library, target, from)
    ? [target]
    : target.split("#");
  return [name.trim(), headings.at(-1) ?? ""];
}

/** The targets of a file's links. A wikilink's still has its `#` and what follows. */
async function targetsIn({ home, redact }: Reader, path: string): Promise<string[]> {
  const text = ifAccessible(() => readIfText(home, path)) ?? "";
  if (!/\[\[|\]\(/.test(text)) return [];
  const targets = linksIn(await redact(text))
    .map((link) => link.text.startsWith("[[") ? link.text.slice(2, -2).split(/\\?\|/)[0]!.trim() : link.target);
  // A slice of a string keeps all of it in memory, and a copy does not.
  return structuredClone(targets);
}

/** Reads the links of these items, so that a later view need not. */
export async function readLinksOf(library: Library, items: Item[]): Promise<void> {
  for (const { path } of items) await perFile(library, targetsIn, path);
}

/** For each item, those among `items` that link to it. */
export async function backlinksAmong(library: Library, items: Iterable<Item>): Promise<Map<Item, Set<Item>>> {
  const found = new Map<Item, Set<Item>>();
  for (const item of items) {
    for (const target of item.kind === "session" ? [] : await perFile(library, targetsIn, item.path)) {
      const [name] = nameAndHeading(library, target, item.path);
      const linked = linkTarget(library, name, item.path);
      if (linked && linked !== item) found.set(linked, (found.get(linked) ?? new Set()).add(item));
    }
  }
  return found;
}

/** For each item, all that link to it. */
export function allBacklinks(library: Library): Promise<Map<Item, Set<Item>>> {
  if (!backlinks.has(library)) backlinks.set(library, backlinksAmong(library, library.byPath.values()));
  return backlinks.get(library)!;
}
