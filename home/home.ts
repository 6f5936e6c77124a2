import { dirname, join } from "path";
import { readFile, stat } from "./disk.ts";
import { KevinError } from "./error.ts";
import { parseJson } from "./json_value.ts";
import { FORMAT, LAYOUT } from "./layout.ts";
import { wiredPath } from "./spellings.ts";

/** The kinds of access to a path that a rule can deny. */
export type Access = "read" | "write";

/** An open home. */
export interface Home {
  /** The real, absolute path of its folder. */
  readonly root: string;
  /** The rule of the user's policy that denies this access to an absolute path, if one does. */
  denial(path: string, access: Access): string | undefined;
  /** The rules that deny reads, as text to key a cache on. It is absent when the home has no policy. */
  readonly readRules?: string;
}

/** What `.state/home.json` holds. */
export interface Marker {
  /** The version of the home's format. */
  format: number;
  /** The Kevin version whose templates and rules were last applied. */
  version: string;
}

/** Opens a home with no deny rules, for code that must work while the settings are missing or being written. */
export function bareHome(root: string): Home {
  return { root, denial: () => undefined };
}

/** The home with some folders treated as denied, so that a listing does not go into them. The paths are absolute. */
export function withoutFolders(home: Home, folders: { has(path: string): boolean }): Home {
  return { ...home, denial: (path, access) => folders.has(path) ? "left out" : home.denial(path, access) };
}

/** The text of `.state/home.json`. */
export function markerText(marker: Marker): string {
  return `${JSON.stringify(marker, null, 2)}\n`;
}

/** The root of the home that holds an absolute path, if any does. */
export function findHome(start: string): string | undefined {
  for (let folder = start;; folder = dirname(folder)) {
    if (stat(join(folder, LAYOUT.marker))) return wiredPath(Deno.realPathSync(folder));
    if (folder === dirname(folder)) return undefined;
  }
}

/** A home's marker, or `undefined` when the folder is not a home. */
export function readMarker(root: string): Marker | undefined {
  const text = readFile(join(root, LAYOUT.marker));
  if (text === undefined) return undefined;
  const { format, version } = parseJson(text.trim()) as Partial<Marker> ?? {};
  if (Number.isInteger(format) && typeof version === "string") return { format: format!, version };
  throw new KevinError(`Cannot read ${join(root, LAYOUT.marker)}: it is damaged. Restore it from git.`);
}

/** Refuses a home that a later Kevin wrote, which this one could damage. */
export function requireKnownFormat(root: string, marker: Marker): void {
  if (marker.format <= FORMAT) return;
  throw new KevinError(
    `${root} has format ${marker.format}, written by Kevin ${marker.version}; this Kevin knows format ${FORMAT}. ` +
      "Nothing was changed. Update Kevin on this machine.",
  );
}
