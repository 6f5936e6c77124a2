/** Lists the files of a home that may hold a text, and says how each kind is rewritten. @module */
import { entries, ifAccessible, isWithin } from "../../home/disk.ts";
import { isDocument } from "../../home/documents.ts";
import { bareHome, type Home } from "../../home/home.ts";
import { CONTENT_FOLDERS, LAYOUT, STATE_FOLDERS } from "../../home/layout.ts";
import { KNOWLEDGE_CACHE } from "../../knowledge/cache.ts";
import { SEEN_FORGET_RECORDS } from "../../knowledge/forgotten_elsewhere.ts";
import { PACKS } from "../../packs/mod.ts";
import { PARTS_CACHE } from "../../sessions/parts.ts";
import { CONFLICTS } from "../history/state.ts";

/** The renames whose links are still to be updated. It exists only during a run, or after one was killed. */
export const PENDING_RENAMES = `${LAYOUT.local}/pending-renames.json`;

/** Removing a short string from these files could only damage them. */
const NEVER_EDITED = [
  PENDING_RENAMES,
  LAYOUT.forgotten,
  SEEN_FORGET_RECORDS,
  `${LAYOUT.local}/locks`,
  LAYOUT.wiring,
  `${LAYOUT.cache}/sessions`,
];

/** The caches that hold text or hashes of it, which are dropped whole and never searched. */
export const TEXT_CACHES: string[] = [KNOWLEDGE_CACHE, PARTS_CACHE, `${LAYOUT.cache}/tasks`, LAYOUT.given];

/** How text is taken out of a file. */
export type RewriteMethod = "session" | "markdown" | "record" | "json" | "plain" | "delete";

const REWRITE_METHODS: [RegExp, RewriteMethod][] = [
  [/^reports\/dashboard\.html$|\.kevin-draft$|^\.state\/(?:cache|local\/(?:undo|leases|proposals))\//, "delete"],
  [/^knowledge\/raw\/sessions\/.*\d{4}-[a-z]+-[^/]+\.md$/, "session"],
  [/^\.state\/records\/compiled\//, "record"],
  [/\.(?:jsonl?(?:\.old)?|jsonc|ndjson|geojson|ipynb|canvas)$/i, "json"],
];

export function rewriteMethodOf(path: string): RewriteMethod {
  return REWRITE_METHODS.find(([pattern]) => pattern.test(path))?.[1] ?? (isDocument(path) ? "markdown" : "plain");
}

/**
 * The home without the user's deny rules. Those rules restrict the agent, and forgotten text must not survive in a file
 * that they cover.
 */
export function withoutDenyRules({ root }: Home): Home {
  return bareHome(root);
}

/** A home's files, except the secret store and the caches that are deleted whole. */
export interface HomeFiles {
  /** The files that Kevin may edit: those in its own folders, and the documents at the root. */
  editable: string[];
  others: string[];
  /** The folders and links that are not followed. */
  unsearched: Remark[];
}

/** Something about a file that the user should know. `why` continues a sentence that starts with the path. */
export interface Remark {
  path: string;
  why: string;
}

export function listHomeFiles({ root }: Home): HomeFiles {
  const packCaches = PACKS.flatMap(({ cache }) => cache ?? []);
  const skipped = [...NEVER_EDITED, ...TEXT_CACHES, ...packCaches, `${LAYOUT.cache}/recall`, LAYOUT.secrets, ".git"];
  const found: HomeFiles = { editable: [], others: [], unsearched: [] };
  const passOver = (path: string, reason: string): void =>
    void found.unsearched.push({ path, why: `${reason}, and was not searched` });
  const visit = (folder: string, isEditable: boolean): void => {
    const children = ifAccessible(() => entries(`${root}/${folder}`));
    if (!children) return passOver(folder, "cannot be read");
    if (folder && !CONTENT_FOLDERS.includes(folder) && children.some(({ name }) => name === ".git")) {
      return passOver(folder, "is a repository of its own");
    }
    for (const { name, isDirectory, isFile, isSymlink } of children) {
      const path = folder ? `${folder}/${name}` : name;
      if (skipped.includes(path) || name === ".git") continue;
      if (name === "node_modules") passOver(path, "holds installed packages");
      else if (isDirectory) visit(path, isEditable || [...CONTENT_FOLDERS, ...STATE_FOLDERS, CONFLICTS].includes(path));
      else if (isFile) {
        const mayEdit = (isEditable || (!folder && isDocument(name))) && !name.startsWith(".env");
        found[mayEdit ? "editable" : "others"].push(path);
      } else if (isSymlink) {
        const target = ifAccessible(() => Deno.realPathSync(`${root}/${path}`));
        if (target && !isWithin(target, root)) passOver(path, "is a link that leads out of the home");
      }
    }
  };
  visit("", false);
  return found;
}
