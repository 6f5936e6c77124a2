/** The files of a home in which text can be left, and what kind each is. @module */
import { entries } from "../../home/disk.ts";
import { bareHome, type Home } from "../../home/home.ts";
import { KNOWLEDGE_CACHE } from "../../knowledge/cache.ts";
import { SEEN } from "../../knowledge/forgotten_elsewhere.ts";
import { CONTENT_FOLDERS, LAYOUT, STATE_FOLDERS } from "../../home/layout.ts";
import { WIRING_STATE } from "../../setup/wiring_state.ts";

/** The page that `kevin dashboard` makes. */
export const DASHBOARD = `${LAYOUT.reports}/dashboard.html`;

/** Files that hold no one's words, and that a short forgotten string could only damage. */
const UNTOUCHED = [
  `${LAYOUT.records}/forgotten`,
  SEEN,
  `${LAYOUT.local}/locks`,
  WIRING_STATE,
  `${LAYOUT.cache}/sessions`,
];

/** The caches that hold text, which are dropped whole and never searched. */
export const TEXT_CACHES: string[] = [KNOWLEDGE_CACHE, `${LAYOUT.cache}/tasks`];

/** How text is taken out of a file. */
export type Treatment = "session" | "markdown" | "record" | "json" | "plain" | "delete";

const TREATMENTS: [RegExp, Treatment][] = [
  [/^reports\/dashboard\.html$|\.kevin-draft$|^\.state\/(?:cache|local\/(?:undo|leases))\//, "delete"],
  [/^knowledge\/raw\/sessions\/.*\d{4}-[a-z]+-[^/]+\.md$/, "session"],
  [/\.md$/, "markdown"],
  [/^\.state\/records\/compiled\//, "record"],
  [/\.jsonl?(?:\.old)?$/, "json"],
];

/** The treatment for a path. */
export function treatmentOf(path: string): Treatment {
  return TREATMENTS.find(([pattern]) => pattern.test(path))?.[1] ?? "plain";
}

/** The home with none of the user's deny rules. They bind the agent, and text must not outlive a forget behind one. */
export function unguarded({ root }: Home): Home {
  return bareHome(root);
}

/** A home's files, less links, `.env` files, the secret store and what is dropped whole. */
export interface Survey {
  /** Those that hold the user's text and that Kevin edits: its own folders, and the markdown at the root. */
  holders: string[];
  others: string[];
  /** The repositories inside the home, which are not looked into. */
  repositories: string[];
}

/** Sorts a home's files. */
export function survey({ root }: Home): Survey {
  const passed = [...UNTOUCHED, ...TEXT_CACHES, `${LAYOUT.cache}/recall`, LAYOUT.secrets];
  const found: Survey = { holders: [], others: [], repositories: [] };
  const visit = (folder: string, isOwn: boolean): void => {
    const inside = entries(`${root}/${folder}`);
    if (folder && !CONTENT_FOLDERS.includes(folder) && inside.some(({ name }) => name === ".git")) {
      return void found.repositories.push(folder);
    }
    for (const { name, isDirectory, isFile } of inside) {
      const path = folder ? `${folder}/${name}` : name;
      if (passed.includes(path) || /^(?:\.env|\.git$|node_modules$)/.test(name)) continue;
      if (isDirectory) visit(path, isOwn || CONTENT_FOLDERS.includes(path) || STATE_FOLDERS.includes(path));
      else if (isFile) found[isOwn || (!folder && name.endsWith(".md")) ? "holders" : "others"].push(path);
    }
  };
  visit("", false);
  return found;
}
