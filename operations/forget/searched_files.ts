/** Lists the files of a home that may hold a text, and says how each kind is rewritten. @module */
import { entries } from "../../home/disk.ts";
import { bareHome, type Home } from "../../home/home.ts";
import { CONTENT_FOLDERS, LAYOUT, STATE_FOLDERS } from "../../home/layout.ts";
import { KNOWLEDGE_CACHE } from "../../knowledge/cache.ts";
import { SEEN_FORGET_RECORDS } from "../../knowledge/forgotten_elsewhere.ts";
import { WIRING_STATE } from "../../setup/wiring_state.ts";

/** The page that `kevin dashboard` makes. */
export const DASHBOARD = `${LAYOUT.reports}/dashboard.html`;

/** These files hold no user text, and removing a short string from them could only damage them. */
const NEVER_EDITED = [
  `${LAYOUT.records}/forgotten`,
  SEEN_FORGET_RECORDS,
  `${LAYOUT.local}/locks`,
  WIRING_STATE,
  `${LAYOUT.cache}/sessions`,
];

/** The caches that hold text, which are dropped whole and never searched. */
export const TEXT_CACHES: string[] = [KNOWLEDGE_CACHE, `${LAYOUT.cache}/tasks`];

/** How text is taken out of a file. */
export type RewriteMethod = "session" | "markdown" | "record" | "json" | "plain" | "delete";

const REWRITE_METHODS: [RegExp, RewriteMethod][] = [
  [/^reports\/dashboard\.html$|\.kevin-draft$|^\.state\/(?:cache|local\/(?:undo|leases))\//, "delete"],
  [/^knowledge\/raw\/sessions\/.*\d{4}-[a-z]+-[^/]+\.md$/, "session"],
  [/\.md$/, "markdown"],
  [/^\.state\/records\/compiled\//, "record"],
  [/\.jsonl?(?:\.old)?$/, "json"],
];

export function rewriteMethodOf(path: string): RewriteMethod {
  return REWRITE_METHODS.find(([pattern]) => pattern.test(path))?.[1] ?? "plain";
}

/**
 * The home without the user's deny rules. Those rules restrict the agent, and forgotten text must not survive in a file
 * that they cover.
 */
export function withoutDenyRules({ root }: Home): Home {
  return bareHome(root);
}

/** A home's files, except links, `.env` files, the secret store and the caches that are deleted whole. */
export interface HomeFiles {
  /** The files that Kevin may edit: those in its own folders, and the markdown at the root. */
  editable: string[];
  others: string[];
  /** The git repositories inside the home. They are not searched. */
  repositories: string[];
}

export function listHomeFiles({ root }: Home): HomeFiles {
  const skipped = [...NEVER_EDITED, ...TEXT_CACHES, `${LAYOUT.cache}/recall`, LAYOUT.secrets];
  const found: HomeFiles = { editable: [], others: [], repositories: [] };
  const visit = (folder: string, isEditable: boolean): void => {
    const children = entries(`${root}/${folder}`);
    if (folder && !CONTENT_FOLDERS.includes(folder) && children.some(({ name }) => name === ".git")) {
      return void found.repositories.push(folder);
    }
    for (const { name, isDirectory, isFile } of children) {
      const path = folder ? `${folder}/${name}` : name;
      if (skipped.includes(path) || /^(?:\.env|\.git$|node_modules$)/.test(name)) continue;
      if (isDirectory) visit(path, isEditable || CONTENT_FOLDERS.includes(path) || STATE_FOLDERS.includes(path));
      else if (isFile) found[isEditable || (!folder && name.endsWith(".md")) ? "editable" : "others"].push(path);
    }
  };
  visit("", false);
  return found;
}
