import { resolve } from "path";
// @ts-types="@types/picomatch/lib/parse.d.ts"
import parse from "picomatch/lib/parse.js";
import { isWithin } from "../home/disk.ts";
import type { Access } from "../home/home.ts";
import type { Decision } from "./rule.ts";

/** A set of paths: `base`, or the matches of `glob` under `base`, and in either case everything below. */
export interface PathPattern {
  /** An absolute path, taken literally even if it has wildcard characters. */
  base: string;
  glob?: string;
  /** Name endings that the glob does not match. The glob is then one name that ends in `*`, perhaps at any depth. */
  except?: readonly string[];
}

/** How each character class in the globs of `withoutExceptions` starts, and none that a person writes. */
export const EXCEPTION_CLASS_START = "[#-";

/** A `Read` or `Edit` rule, or one of the sandbox's paths. */
export interface PathRule extends PathPattern {
  decision: Decision;
  access: Access;
  /** The rule as written, or the sandbox setting with its value. */
  text: string;
  source: string;
  /** Whether the rule comes from `sandbox.filesystem`, which on Claude Code applies only to shell commands. */
  isSandbox: boolean;
}

/** The folders that a pattern can be anchored to. */
export interface Anchors {
  home: string;
  userHome: string;
}

/** Replaces a leading `~` with the user's home folder. */
export function expandTilde(path: string, { userHome }: Anchors): string {
  return path.replace(/^~(?=\/|$)/, () => userHome);
}

function splitPattern(anchor: string, pattern: string): PathPattern {
  const segments = pattern.replace(/(^|\/)\*\*$|\/+$/, "").split("/").filter((segment) => segment !== "");
  const firstWildcard = segments.findIndex((segment) => /(?<!\\)[*?[]/.test(segment));
  const literal = (firstWildcard < 0 ? segments : segments.slice(0, firstWildcard)).join("/").replace(/\\(.)/g, "$1");
  // `resolve` is slow and every hook parses every rule, so it is skipped for paths with no `.` or `..`.
  const isPlain = literal !== "" && !/(^|\/)\.\.?(\/|$)/.test(literal);
  const base = isPlain ? `${anchor === "/" ? "" : anchor}/${literal}` : literal ? resolve(anchor, literal) : anchor;
  return { base, glob: firstWildcard < 0 ? undefined : segments.slice(firstWildcard).join("/") };
}

/**
 * Parses the pattern of a `Read` or `Edit` rule. `//` starts at the disk's root and `/` at the home. In a deny or ask
 * rule, a bare name matches at any depth.
 */
export function rulePattern(specifier: string | undefined, decision: Decision, anchors: Anchors): PathPattern {
  if (specifier === undefined) return { base: "/" };
  if (specifier.startsWith("//")) return splitPattern("/", specifier);
  if (/^~(\/|$)/.test(specifier)) return splitPattern(anchors.userHome, specifier.slice(1));
  if (specifier.startsWith("/")) return splitPattern(anchors.home, specifier);
  const pattern = specifier.replace(/^\.\//, "");
  const isBareName = decision !== "allow" && /^(?!\*\*$|\.\.?(\/|$))[^/]+(\/|\/\*\*)?$/.test(pattern);
  return splitPattern(anchors.home, isBareName ? `**/${pattern}` : pattern);
}

/** Parses a sandbox path. Unlike in a rule, a single `/` starts at the disk's root. */
export function sandboxPattern(path: string, anchors: Anchors): PathPattern {
  if (/^~(\/|$)/.test(path)) return splitPattern(anchors.userHome, path.slice(1));
  return splitPattern(path.startsWith("/") ? "/" : anchors.home, path);
}

/** Returns lower-case text that every match of the glob contains. It may be empty. */
function literalPart(glob: string): string {
  return /[\w.-]+/.exec(glob.replace(/\[.*?\]/g, "*"))?.[0].toLowerCase() ?? "";
}

/** Returns a quick regular expression that matches every path that these patterns cover, and few other paths. */
export function prefilterFor(patterns: PathPattern[]): RegExp {
  const texts = new Set(patterns.map(({ base, glob }) => glob === undefined ? base : literalPart(glob)));
  return new RegExp(["^$", ...[...texts].map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"))].join("|"), "i");
}

/** picomatch's parser, with the members that its type declarations leave out. */
const parser = parse as unknown as {
  (glob: string, options: object): { output: string };
  fastpaths(glob: string, options: object): string | undefined;
};

/**
 * Returns the same expression as picomatch's `makeRe`. It calls the parser directly, because the package's entry point
 * adds a scanner and a matcher that the guard would load at every tool call and never use.
 */
export function globToRegExp(glob: string): RegExp {
  const options = { dot: true, nobrace: true, noextglob: true, nonegate: true };
  const source = /^[.*]/.test(glob) && parser.fastpaths(glob, options) || parser(glob, options).output;
  try {
    return new RegExp(`^(?:${source})$`, "is");
  } catch {
    // An invalid glob, such as `[z-a]`, matches no path.
    return /$^/;
  }
}

const compiled = new Map<string, (path: string) => boolean>();

function compile(glob: string): (path: string) => boolean {
  const needle = literalPart(glob);
  // A folder named `.env` may be a Python environment, whose own parts are not secret.
  if (glob === "**/.env") return (path) => /(^|\/)\.env($|\/(?!$|(bin|lib(64)?)(\/|$)|pyvenv\.cfg$))/i.test(path);
  // `**/name` is the commonest glob and needs no regular expression, which is slow to build.
  if (glob.toLowerCase() === `**/${needle}`) return (path) => `/${path.toLowerCase()}/`.includes(`/${needle}/`);
  const literal = glob.replace(/(?<!\\)[()|+]/g, "\\$&");
  let expressions: RegExp[] | undefined;
  return (path) =>
    path.toLowerCase().includes(needle) &&
    (expressions ??= [literal, `${literal}/**`].map(globToRegExp)).some((expression) => expression.test(path));
}

/** Whether a pattern covers an absolute, normalised path. Globs ignore case, as Claude Code's do. */
export function covers({ base, glob, except }: PathPattern, path: string): boolean {
  if (!isWithin(path, base)) return false;
  if (glob === undefined) return true;
  if (path === base) return false;
  const below = path.slice(base === "/" ? 1 : base.length + 1);
  if (except) {
    const start = glob.slice(glob.lastIndexOf("/") + 1, -1);
    return below.toLowerCase().split("/", glob.startsWith("**/") ? undefined : 1)
      .some((name) => name.startsWith(start) && !except.some((ending) => name.endsWith(ending)));
  }
  if (!compiled.has(glob)) compiled.set(glob, compile(glob));
  return compiled.get(glob)!(below);
}

/** Whether a rule applies to this kind of access. A rule that denies reading also denies writing. */
export function appliesTo(rule: PathRule, access: Access): boolean {
  return rule.access === access || (rule.access === "read" && rule.decision === "deny");
}

/** Claude Code's and Codex's sandboxes treat a path with one of these characters as a glob, even if it is escaped. */
export const GLOB_CHARACTER = /[*?[\]{}]/;

/**
 * Turns a pattern for a name anywhere on disk into one for each of `folders`, since a sandbox cannot search the whole
 * disk.
 */
export function withinKnownFolders(pattern: PathPattern, folders: string[]): PathPattern[] {
  const isAnywhere = pattern.base === "/" && pattern.glob?.startsWith("**/");
  return isAnywhere ? folders.map((base) => ({ ...pattern, base })) : [pattern];
}
