/**
 * One folder can have several paths that hold no link: through a bind mount, or on a disk that ignores case. Kevin knows
 * a home by one of them, the path that it was wired under, and keeps a list of the others that sessions have used.
 * @module
 */
import { ifAccessible, isWithin, replaceFile, textOrEmpty } from "./disk.ts";
import { parseJson, textIn, valueAt } from "./json_value.ts";
import { LAYOUT } from "./layout.ts";

/** What tells a file from every other, or `undefined` where the disk's inode numbers are missing or too large to hold. */
export function fileIdentity(info: Deno.FileInfo | undefined): string | undefined {
  return info?.ino && Number.isSafeInteger(info.ino) ? `${info.dev}:${info.ino}` : undefined;
}

/** Whether two paths lead to one file. A path that cannot be accessed leads to none. */
export function isSameFile(first: string, second: string): boolean {
  const [a, b] = [first, second].map((path) => fileIdentity(ifAccessible(() => Deno.statSync(path))));
  return a !== undefined && a === b;
}

function readRecord(root: string, path: string): unknown {
  return parseJson(textOrEmpty(`${root}/${path}`));
}

/** The path by which Kevin knows the home at a real path. It is the one in the wiring, unless the home has moved. */
export function wiredPath(real: string): string {
  const wired = textIn(valueAt(readRecord(real, LAYOUT.wiring), "home"));
  const isOtherSpelling = wired !== undefined && wired !== real && isSameFile(wired, real) &&
    Deno.realPathSync(wired) === wired;
  return isOtherSpelling ? wired : real;
}

/** The other paths that a home has been launched under. They may lead elsewhere by now. */
export function recordedSpellings(root: string): string[] {
  const paths = readRecord(root, LAYOUT.spellings);
  return Array.isArray(paths) ? paths.filter((path) => typeof path === "string") : [];
}

/** Adds a path to a home's other spellings, unless the disk is full or read-only. */
export function recordSpelling(root: string, path: string): void {
  const known = recordedSpellings(root);
  if (path === root || known.includes(path)) return;
  ifAccessible(() => replaceFile(`${root}/${LAYOUT.spellings}`, `${JSON.stringify([...known, path])}\n`));
}

/**
 * The recorded spellings that still lead to the home. It compares the markers, which are all that a confined role may
 * read under another spelling.
 */
export function otherSpellings(root: string): string[] {
  return recordedSpellings(root).filter((path) => isSameFile(`${path}/${LAYOUT.marker}`, `${root}/${LAYOUT.marker}`));
}

/** Respells an absolute path to start with `root`, if it lies in that home under another spelling. */
export function respell(path: string, root: string): string {
  if (isWithin(path, root)) return path;
  const ignoresCase = (): boolean => isSameFile(`${root}/${LAYOUT.marker.toUpperCase()}`, `${root}/${LAYOUT.marker}`);
  const other = isWithin(path.toLowerCase(), root.toLowerCase()) && ignoresCase()
    ? root
    : otherSpellings(root).find((other) => isWithin(path, other));
  return other === undefined ? path : root + path.slice(other.length);
}
