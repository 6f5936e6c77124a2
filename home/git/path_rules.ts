/** Which files git ignores, and how it converts the others. The library reads no attributes, and none of the user's rules. @module */
import ignore from "ignore";
import { join } from "path";
import { ifAccessible, textOrEmpty } from "../disk.ts";
import { isOn, type Repository } from "./repository.ts";

/** What git does to a file's content on its way into a commit. */
export type Conversion =
  /** Nothing. */
  | "none"
  /** CRLF becomes LF. */
  | "text"
  /** The same, unless the file looks binary or was committed with CRLF. */
  | "auto"
  /** A program, such as git-lfs or git-crypt, or a change of encoding. Only git itself can do that. */
  | "filter";

/** The rules for the paths of one work tree. */
export interface PathRules {
  /** Whether a rule ignores this path itself. A folder's path ends in `/`. */
  isIgnored(path: string): boolean;
  conversion(path: string): Conversion;
}

type Attributes = Record<string, string | boolean | undefined>;
type Matcher = ReturnType<typeof ignore>;

/** The folders from the top of the work tree down to a path's own, as `""`, `"a/"`, `"a/b/"`. */
function foldersAbove(path: string): string[] {
  return ["", ...[...path.matchAll(/\/(?!$)/g)].map(({ index }) => path.slice(0, index + 1))];
}

function parseAttributes(text: string, matcher: (lines: string) => Matcher): [Matcher, Attributes][] {
  return [...text.matchAll(/^[\uFEFF \t]*(?:"(.+?)"|([^\s#[]\S*))[ \t]+(.*)/gm)].map(([, quoted, plain, list]) => {
    const attributes = list!.replace(/(?<!\S)binary(?!\S)/, "-text").trim().split(/\s+/).map((word) => {
      const [, sign, name, value] = /^([-!]?)([^=]*)(?:=(.*))?/.exec(word)!;
      return [name, sign === "!" ? undefined : value ?? sign !== "-"];
    });
    return [matcher(quoted ?? plain!), Object.fromEntries(attributes)];
  });
}

/** Reads the rules. Each folder's own files are read once, when a path first needs them. */
export async function readPathRules(repository: Repository): Promise<PathRules> {
  const { root, gitdir, setting, userRules } = repository;
  const options = { ignorecase: isOn(await setting("core.ignorecase")), allowRelativePaths: true };
  const matcher = (lines: string): Matcher => ignore(options).add(lines);
  const autocrlf = await setting("core.autocrlf");
  const filters = await repository.subsections("filter");
  const perFolder = <T>(name: string, parse: (text: string) => T): (folder: string) => T => {
    const known = new Map<string, T>();
    // Git follows no link here, and neither may Kevin: it could lead into the secret store.
    const read = (path: string): string => ifAccessible(() => Deno.lstatSync(path))?.isFile ? textOrEmpty(path) : "";
    return (folder) => known.getOrInsertComputed(folder, () => parse(read(join(root, folder, name))));
  };
  const ignoresIn = perFolder(".gitignore", matcher);
  const attributesIn = perFolder(".gitattributes", (text) => parseAttributes(text, matcher));
  const outerIgnores = `${await userRules("ignore")}\n${textOrEmpty(join(gitdir, "info/exclude"))}`;
  const topIgnores = matcher(outerIgnores).add(ignoresIn(""));
  const userAttributes = parseAttributes(await userRules("attributes"), matcher);
  const cloneAttributes = parseAttributes(textOrEmpty(join(gitdir, "info/attributes")), matcher);
  return {
    isIgnored(path): boolean {
      const verdicts = foldersAbove(path)
        .map((folder) => (folder ? ignoresIn(folder) : topIgnores).test(path.slice(folder.length)));
      return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
    },
    conversion(path): Conversion {
      const matching = (lines: [Matcher, Attributes][], folder = ""): Attributes[] =>
        lines.filter(([pattern]) => pattern.ignores(path.slice(folder.length))).map(([, attributes]) => attributes);
      const { text, eol, filter, "working-tree-encoding": encoding }: Attributes = Object.assign(
        {},
        ...matching(userAttributes),
        ...foldersAbove(path).flatMap((folder) => matching(attributesIn(folder), folder)),
        ...matching(cloneAttributes),
      );
      if (filters.includes(String(filter)) || encoding) return "filter";
      if (text === false) return "none";
      if (text === "auto") return "auto";
      if (text || eol) return "text";
      return isOn(autocrlf) || autocrlf === "input" ? "auto" : "none";
    },
  };
}
