/** What a seed may hold, and how much. @module */
import { LAYOUT } from "../../home/layout.ts";
import { MANIFESTS } from "../../hosts/mod.ts";

/** The parts that the user picks from. */
export const KINDS = ["identity", "manual", "concepts", "projects", "skills", "packs"] as const;

/** A part of a seed. */
export type Kind = typeof KINDS[number];

/** Where each host looks for a home's own skills. A seed holds them once, under `skills/`. */
export const SKILL_FOLDERS: readonly string[] = [...new Set(MANIFESTS.map(({ skillFolder }) => skillFolder))];

/** The limits on a seed: the zip, its contents, one file, and the number of files. */
export const LIMITS = { zipBytes: 32 << 20, totalBytes: 32 << 20, fileBytes: 2 << 20, files: 5000 } as const;

const PATHS: [Kind, RegExp][] = [
  ["concepts", /^knowledge\/concepts\/(.+)\.md$/],
  ["projects", /^projects\/([^/]+)\/README\.md$/],
  ["skills", /^skills\/([^/]+)\/./],
];

/** Whether a path is relative, has no hidden or `..` part, and reads as what it is. */
export function isPlainPath(path: string): boolean {
  return new TextEncoder().encode(path).length <= 240 && !/[\\\p{Cc}\u202A-\u202E\u2066-\u2069]/u.test(path) &&
    path.split("/").every((part) => part !== "" && !part.startsWith("."));
}

/** The part that a path in a seed belongs to, and the page, project or skill within it. Other paths have none. */
export function partOf(path: string): { kind: Kind; item?: string } | undefined {
  if (path === LAYOUT.soul || path === LAYOUT.identity) return { kind: "identity" };
  if (path === LAYOUT.manual) return { kind: "manual" };
  for (const [kind, pattern] of isPlainPath(path) ? PATHS : []) {
    const item = pattern.exec(path)?.[1];
    if (item) return { kind, item };
  }
}
