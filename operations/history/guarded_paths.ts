/** The files that say what the agent may do, or is told to do. No merge changes one unasked. @module */
import { basename } from "path";
import { isWithin } from "../../home/disk.ts";
import { IDENTITY_STACK, LAYOUT } from "../../home/layout.ts";
import { MANIFESTS, POLICY_PATHS, WIRING_FOLDERS } from "../../hosts/mod.ts";

const INSTRUCTING_NAMES = [
  ...MANIFESTS.flatMap(({ instructionFiles }) => instructionFiles),
  ...[".gitignore", ".gitattributes", ".gitmodules", ".mcp.json"],
];

/** A path as a file system that ignores case and some invisible characters sees it. */
export function foldPath(path: string): string {
  return path.normalize("NFKC").replace(/\p{Cf}/gu, "").toLowerCase();
}

/** Whether a path is that of the policy, the manual, an identity file, a skill or git's rules. */
export function isGuarded(path: string): boolean {
  const name = foldPath(path);
  if (isWithin(path, LAYOUT.records)) return false;
  return [...POLICY_PATHS, ...IDENTITY_STACK].some((policy) => isWithin(name, foldPath(policy))) ||
    name.split("/").some((part) => WIRING_FOLDERS.includes(part)) ||
    INSTRUCTING_NAMES.map(foldPath).includes(basename(name));
}
