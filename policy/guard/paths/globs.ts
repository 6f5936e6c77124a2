import type { Budget } from "../limits.ts";
import { isKnown, UNKNOWN } from "../unknown.ts";
import { isWild, unescaped, wildcard } from "../wildcard.ts";
import { child } from "./disk_view.ts";
import type { Fences } from "./protected_paths.ts";
import { isUnwalked } from "./walk.ts";

/** The shell's options that change what a glob matches. */
export interface GlobOptions {
  matchesHidden?: boolean;
  ignoresCase?: boolean;
}

/** The paths that a glob matches, spelled as the shell would. In a sealed folder it matches one unknown name. */
export function expandGlob(
  { fences: { disk }, budget }: { fences: Fences; budget: Budget },
  pattern: string,
  cwd: string,
  { matchesHidden, ignoresCase }: GlobOptions = {},
): string[] {
  const realOf = (typed: string): string => disk.real(typed.startsWith("/") ? typed : child(cwd, typed));
  const fold = (text: string): string => ignoresCase ? text.toLowerCase() : text;
  const matching = (prefix: string, segment: string): string[] => {
    const folder = realOf(prefix);
    if (disk.isSealed(folder) || !isKnown(folder)) return disk.kind(folder) === "file" ? [] : [prefix + UNKNOWN];
    const [fits, names] = [wildcard(fold(segment)), [...disk.list(folder).keys()]];
    const seesHidden = matchesHidden || /^\\?\./.test(segment);
    budget.spend(1 + ((names.length * (8 + segment.length)) >> 7));
    return names.filter((name) => (seesHidden || name[0] !== ".") && fits(fold(name))).map((name) => prefix + name);
  };
  const foldersFrom = (prefix: string): string[] => {
    const folders = [prefix];
    for (const folder of folders) {
      const listing = disk.list(realOf(folder));
      budget.spend(1 + (listing.size >> 4));
      for (const [name, kind] of listing) {
        if (kind === "folder" && !isUnwalked(`./${name}`) && (matchesHidden || name[0] !== ".")) {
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
    paths = isWild(segment)
      ? paths.flatMap((prefix) => matching(prefix, segment)).map((path) => path + end)
      : paths.map((prefix) => prefix + unescaped(segment) + end);
  }
  if (isWild(segments.at(-1)!)) return paths;
  return paths.filter((path) => {
    const real = realOf(path);
    return disk.isSealed(real) || (path.endsWith("/") ? disk.kind(real) === "folder" : disk.kind(real) !== undefined);
  });
}
