import type { CallCheck } from "../call_check.ts";
import { isKnown, UNKNOWN } from "../unknown.ts";
import { hasWildcard, unescapeWildcards, wildcardMatcher } from "../wildcard.ts";
import { childPath } from "./disk_view.ts";
import { isSkippedFolder } from "./walk.ts";

/** The shell's options that change what a glob matches. */
interface GlobOptions {
  matchesHidden?: boolean;
  ignoresCase?: boolean;
}

/**
 * Returns the paths that a glob matches, written as the shell would. In an unreadable folder it matches one unknown
 * name.
 */
export function expandGlob(
  { disk, budget }: CallCheck,
  pattern: string,
  cwd: string,
  { matchesHidden, ignoresCase }: GlobOptions = {},
): string[] {
  const realPathOf = (typed: string): string => disk.real(typed.startsWith("/") ? typed : childPath(cwd, typed));
  const fold = (text: string): string => ignoresCase ? text.toLowerCase() : text;
  const matching = (prefix: string, segment: string): string[] => {
    const folder = realPathOf(prefix);
    if (disk.isUnreadable(folder) || !isKnown(folder)) return disk.kind(folder) === "file" ? [] : [prefix + UNKNOWN];
    const [fits, names] = [wildcardMatcher(fold(segment)), [...disk.list(folder).keys()]];
    const seesHidden = matchesHidden || /^\\?\./.test(segment);
    budget.spend(1 + ((names.length * (8 + segment.length)) >> 7));
    return names.filter((name) => (seesHidden || name[0] !== ".") && fits(fold(name))).map((name) => prefix + name);
  };
  const foldersFrom = (prefix: string): string[] => {
    const folders = [prefix];
    for (const folder of folders) {
      const listing = disk.list(realPathOf(folder));
      budget.spend(1 + (listing.size >> 4));
      for (const [name, kind] of listing) {
        if (kind === "folder" && !isSkippedFolder(`./${name}`) && (matchesHidden || name[0] !== ".")) {
          folders.push(`${folder}${name}/`);
        }
      }
    }
    return folders;
  };
  const segments = pattern.split("/");
  let paths = [""];
  for (const [index, segment] of segments.entries()) {
    const end = index < segments.length - 1 ? "/" : "";
    budget.spend(paths.length >> 2);
    // zsh always reads `**` as any depth, and bash does under `globstar`.
    if (segment === "**") paths = paths.flatMap(foldersFrom);
    if (segment === "**" && end) continue;
    paths = hasWildcard(segment)
      ? paths.flatMap((prefix) => matching(prefix, segment)).map((path) => path + end)
      : paths.map((prefix) => prefix + unescapeWildcards(segment) + end);
  }
  if (hasWildcard(segments.at(-1)!)) return paths;
  return paths.filter((path) => {
    const real = realPathOf(path);
    return disk.isUnreadable(real) ||
      (path.endsWith("/") ? disk.kind(real) === "folder" : disk.kind(real) !== undefined);
  });
}
