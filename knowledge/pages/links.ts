/** Links between a home's files, resolved as Obsidian resolves them. @module */
import { dirname, join } from "path";
import { entries } from "../../home/disk.ts";
import { isDocument, withoutExtension } from "../../home/documents.ts";
import { listFiles } from "../../home/files.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import type { Home } from "../../home/home.ts";
import { CONTENT_FOLDERS } from "../../home/layout.ts";

const LINK = /\[\[([^[\]\n]{1,500})\]\]|\]\((?:<([^<>\n]{1,500})>|([^()\s]{1,500}))(?: "[^"\n]{0,500}")?\)/g;

/** A link to another file. */
export interface Link {
  /** The whole link, as it is written. */
  text: string;
  /** The name or path in it, without heading or label. */
  target: string;
  line: number;
}

/** What a page and the links to it have in common. It is a fingerprint, because a link's text may be a secret. */
export function linkKey(pathOrLink: string): string {
  return fingerprint(withoutExtension(pathOrLink.slice(pathOrLink.lastIndexOf("/") + 1)).normalize().toLowerCase());
}

/** Markdown with its code replaced by spaces, so that offsets and line numbers do not change. */
export function withoutCode(markdown: string): string {
  const blank = (text: string): string => " ".repeat(text.length);
  let fence: string | undefined;
  return markdown.split("\n").map((line) => {
    const mark = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    if (fence === undefined && mark === undefined) return line.replace(/``[^`]+``|`[^`]+`/g, blank);
    fence = fence === undefined ? mark : mark?.startsWith(fence) ? undefined : fence;
    return blank(line);
  }).join("\n");
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // A lone `%` stands for itself.
    return path;
  }
}

/** The `[[wikilinks]]` in a text, and its markdown links to other documents. */
export function linksIn(markdown: string): Link[] {
  return withoutCode(markdown).split("\n").flatMap((content, index) =>
    [...content.matchAll(LINK)].flatMap(([text, wiki, bracketed, bare]) => {
      const target = wiki?.split(/\\?\||#/)[0]?.trim() ?? decoded((bracketed ?? bare)!.split("#")[0]!);
      const isInternal = wiki !== undefined || (isDocument(target) && !/^(?:[a-z][\w+.-]*:|[/~])/i.test(target));
      return target && isInternal ? [{ text, target, line: index + 1 }] : [];
    })
  );
}

/** Every file that a link can lead to. */
export function linkableFiles(home: Home): string[] {
  const atRoot = entries(home.root).filter(({ name }) => isDocument(name)).map(({ name }) => name);
  return [...CONTENT_FOLDERS.flatMap((folder) => listFiles(home, folder, "")), ...atRoot];
}

/** Gives the files that a link in the file `from` can mean. */
export type LinkResolver = (target: string, from: string) => string[];

/** Resolves links among these files: by relative path, or by the end of a path, in any case, with or without the extension. */
export function linkResolver(files: string[]): LinkResolver {
  const key = (path: string): string => withoutExtension(path).normalize("NFC").toLowerCase();
  const name = (path: string): string => key(path.slice(path.lastIndexOf("/") + 1));
  const byName = Map.groupBy(files, name);
  return (target, from) => {
    const relative = key(join(dirname(from), target));
    return (byName.get(name(target)) ?? [])
      .filter((path) => key(path) === relative || `/${key(path)}`.endsWith(`/${key(target)}`));
  };
}
