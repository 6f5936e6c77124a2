// @ts-types="@types/picomatch"
import picomatch from "picomatch/posix.js";
import { resolve } from "path";
import { isWithin } from "../home/disk.ts";
import type { Access } from "../home/home.ts";
import type { Decision } from "./rule.ts";

/** The paths that a pattern covers: `base` and all below it, or what `glob` matches under `base` and all below that. */
export interface PathPattern {
  /** Absolute and literal, whatever characters it has. */
  base: string;
  glob?: string;
}

/** A `Read` or `Edit` rule, or one of the sandbox's paths. */
export interface PathRule extends PathPattern {
  decision: Decision;
  access: Access;
  /** The rule as written, or the sandbox setting with its value. */
  text: string;
  source: string;
  /** Whether it comes from `sandbox.filesystem`, which binds only shell commands on Claude Code. */
  isSandbox: boolean;
}

/** The folders that a pattern can be anchored to. */
export interface Anchors {
  home: string;
  userHome: string;
}

function split(anchor: string, pattern: string): PathPattern {
  const segments = pattern.replace(/(^|\/)\*\*$|\/+$/, "").split("/").filter((segment) => segment !== "");
  const wild = segments.findIndex((segment) => /(?<!\\)[*?[]/.test(segment));
  const literal = (wild < 0 ? segments : segments.slice(0, wild)).join("/").replace(/\\(.)/g, "$1");
  // Every hook reads every rule, and few need `resolve`, which is slow.
  const isPlain = literal !== "" && !/(^|\/)\.\.?(\/|$)/.test(literal);
  const base = isPlain ? `${anchor === "/" ? "" : anchor}/${literal}` : literal ? resolve(anchor, literal) : anchor;
  return { base, glob: wild < 0 ? undefined : segments.slice(wild).join("/") };
}

/** A `Read` or `Edit` rule's paths: `//` is the disk's root, `/` the home's, and a bare name is denied at any depth. */
export function rulePattern(specifier: string | undefined, decision: Decision, anchors: Anchors): PathPattern {
  if (specifier === undefined) return { base: "/" };
  if (specifier.startsWith("//")) return split("/", specifier);
  if (/^~(\/|$)/.test(specifier)) return split(anchors.userHome, specifier.slice(1));
  if (specifier.startsWith("/")) return split(anchors.home, specifier);
  const pattern = specifier.replace(/^\.\//, "");
  const isBareName = decision !== "allow" && /^(?!\*\*$|\.\.?(\/|$))[^/]+(\/|\/\*\*)?$/.test(pattern);
  return split(anchors.home, isBareName ? `**/${pattern}` : pattern);
}

/** The paths of a sandbox entry, where one `/` is the disk's root. */
export function sandboxPattern(path: string, anchors: Anchors): PathPattern {
  if (/^~(\/|$)/.test(path)) return split(anchors.userHome, path.slice(1));
  return split(path.startsWith("/") ? "/" : anchors.home, path);
}

/** Text, in lower case, that is in every path that a glob matches. It may be empty. */
function literalPart(glob: string): string {
  return /[\w.-]+/.exec(glob.replace(/\[.*?\]/g, "*"))?.[0].toLowerCase() ?? "";
}

/** One quick test that passes every path that any of these patterns covers, and few others. */
export function sieveFor(patterns: PathPattern[]): RegExp {
  const texts = new Set(patterns.map(({ base, glob }) => glob === undefined ? base : literalPart(glob)));
  return new RegExp(["^$", ...[...texts].map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"))].join("|"), "i");
}

const compiled = new Map<string, (path: string) => boolean>();

function compile(glob: string): (path: string) => boolean {
  const needle = literalPart(glob);
  // The commonest kind needs no expression, and making one is a large part of a guard call.
  if (glob.toLowerCase() === `**/${needle}`) return (path) => `/${path.toLowerCase()}/`.includes(`/${needle}/`);
  const options = { dot: true, nobrace: true, noextglob: true, nonegate: true, flags: "is" };
  const literal = glob.replace(/(?<!\\)[()|+]/g, "\\$&");
  let expressions: RegExp[] | undefined;
  return (path) =>
    path.toLowerCase().includes(needle) &&
    (expressions ??= [literal, `${literal}/**`].map((text) => picomatch.makeRe(text, options)))
      .some((expression) => expression.test(path));
}

function matcher(glob: string): (path: string) => boolean {
  if (!compiled.has(glob)) compiled.set(glob, compile(glob));
  return compiled.get(glob)!;
}

/** Whether a pattern covers an absolute, normalised path. Globs ignore case, as Claude Code's do. */
export function covers({ base, glob }: PathPattern, path: string): boolean {
  if (!isWithin(path, base)) return false;
  return glob === undefined || (path !== base && matcher(glob)(path.slice(base === "/" ? 1 : base.length + 1)));
}

/** Whether a rule has a say in this access. What may not be read may not be written either. */
export function governs(rule: PathRule, access: Access): boolean {
  return rule.access === access || (rule.access === "read" && rule.decision === "deny");
}

/** Both hosts' sandboxes take a path with one of these for a glob, escaped or not. */
export const GLOB_CHARACTER = /[*?[\]{}]/;

/** A sandbox cannot search the whole disk, so a name that is denied anywhere is denied under each known folder. */
export function withinKnownFolders(pattern: PathPattern, folders: string[]): PathPattern[] {
  const isAnywhere = pattern.base === "/" && pattern.glob?.startsWith("**/");
  return isAnywhere ? folders.map((base) => ({ base, glob: pattern.glob })) : [pattern];
}
