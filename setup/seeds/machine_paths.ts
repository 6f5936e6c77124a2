import { basename } from "path";
import { realPath } from "../../home/disk.ts";
import type { Policy } from "../../policy/policy.ts";

const [BEFORE, AFTER] = [String.raw`(?:file://|(?<![\w.~/-]))`, String.raw`(?![\p{L}\p{N}_-]|\.\w)`];
const ANY_USER = String.raw`(?:/home|/Users|[A-Z]:[\\/]+Users)[\\/]+[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*`;

/** Makes a function that rewrites this machine's paths: the home as `.`, and anyone's home directory as `~`. */
export function pathRewriter({ home, userHome, extraDirectories }: Policy): (text: string) => string {
  const outside = extraDirectories.filter((folder) => !folder.startsWith(`${userHome}/`));
  const places: [path: string, standIn: string][] = [
    [home, "."],
    ...[userHome, realPath(userHome)].map((path): [string, string] => [path, "~"]),
    ...outside.map((folder): [string, string] => [folder, `<${basename(folder)}>`]),
  ];
  const patterns = places.filter(([path]) => path !== "/").sort(([a], [b]) => b.length - a.length)
    .flatMap(([path, standIn]) => [path, encodeURI(path)].map((written) => [RegExp.escape(written), standIn] as const));
  const rewrites = [...patterns, [ANY_USER, "~"] as const]
    .map(([pattern, standIn]) => [new RegExp(BEFORE + pattern + AFTER, "gu"), standIn] as const);
  return (text) => rewrites.reduce((text, [pattern, standIn]) => text.replace(pattern, () => standIn), text);
}
