/** What a seed may hold, and how much. @module */
import { utf8Bytes } from "../../home/byte_budget.ts";
import { LAYOUT } from "../../home/layout.ts";
import { MANIFESTS } from "../../hosts/mod.ts";

/** The parts that the user picks from. */
export const SEED_KINDS = ["identity", "manual", "concepts", "projects", "skills", "packs"] as const;

/** A part of a seed. */
export type SeedKind = typeof SEED_KINDS[number];

/** Where each host looks for a home's own skills. A seed holds them once, under `skills/`. */
export const SKILL_FOLDERS: readonly string[] = [...new Set(MANIFESTS.map(({ skillFolder }) => skillFolder))];

/** The limits on a seed: the zip, its contents, one file, and the number of files. */
export const SEED_LIMITS = { zipBytes: 32 << 20, totalBytes: 32 << 20, fileBytes: 2 << 20, files: 5000 } as const;

const PATHS: [SeedKind, RegExp][] = [
  ["concepts", /^knowledge\/concepts\/(.+)\.md$/],
  ["projects", /^projects\/([^/]+)\/README\.md$/],
  ["skills", /^skills\/([^/]+)\/./],
];

/** Whether a path is short and relative, with no hidden or `..` part, backslash, control or direction character. */
export function isPlainPath(path: string): boolean {
  return utf8Bytes(path) <= 240 && !/[\\\p{Cc}\u202A-\u202E\u2066-\u2069]/u.test(path) &&
    path.split("/").every((part) => part !== "" && !part.startsWith("."));
}

/** The part that a path in a seed belongs to, and its page, project or skill. `undefined` if a seed may not hold it. */
export function partOf(path: string): { kind: SeedKind; item?: string } | undefined {
  if (path === LAYOUT.soul || path === LAYOUT.identity) return { kind: "identity" };
  if (path === LAYOUT.manual) return { kind: "manual" };
  for (const [kind, pattern] of isPlainPath(path) ? PATHS : []) {
    const item = pattern.exec(path)?.[1];
    if (item) return { kind, item };
  }
}
