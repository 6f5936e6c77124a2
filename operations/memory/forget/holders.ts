/** The files of a home in which text can be left, and what kind each is. @module */
import { entries } from "../../../home/disk.ts";
import type { Home } from "../../../home/home.ts";
import { KNOWLEDGE_CACHE } from "../../../home/knowledge/cache.ts";
import { CONTENT_FOLDERS, LAYOUT, STATE_FOLDERS } from "../../../home/layout.ts";
import { WIRING_STATE } from "../../setup/wiring_state.ts";

/** The page that `kevin dashboard` makes. */
export const DASHBOARD = "dashboard.html";

/** Files that hold no one's words, and that a short forgotten string could only damage. */
const UNTOUCHED = [`${LAYOUT.records}/forgotten`, `${LAYOUT.local}/locks`, WIRING_STATE, `${LAYOUT.cache}/sessions`];

/** The caches that hold text, which are dropped whole and never searched. */
export const TEXT_CACHES: string[] = [KNOWLEDGE_CACHE, `${LAYOUT.cache}/tasks`];

/** How text is taken out of a file. */
export type Treatment = "session" | "markdown" | "record" | "json" | "plain" | "delete";

const TREATMENTS: [RegExp, Treatment][] = [
  [/^dashboard\.html$|\.kevin-draft$|^\.state\/(?:cache|local\/(?:undo|leases))\//, "delete"],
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
  return { root, denial: () => undefined };
}

/** Each file that may hold the user's text. Links, repositories inside a project and `.env` files are passed over. */
export function holderPaths({ root }: Home): string[] {
  const passed = [...UNTOUCHED, ...TEXT_CACHES, `${LAYOUT.cache}/recall`];
  const under = (folder: string): string[] => {
    const inside = entries(`${root}/${folder}`);
    if (!CONTENT_FOLDERS.includes(folder) && inside.some(({ name }) => name === ".git")) return [];
    return inside.flatMap(({ name, isDirectory, isFile }) => {
      const path = `${folder}/${name}`;
      if (passed.includes(path) || /^(?:\.env|\.git$|node_modules$)/.test(name)) return [];
      return isDirectory ? under(path) : isFile ? [path] : [];
    });
  };
  const atRoot = entries(root).filter(({ name, isFile }) => isFile && (name.endsWith(".md") || name === DASHBOARD));
  return [...atRoot.map(({ name }) => name), ...[...CONTENT_FOLDERS, ...STATE_FOLDERS].flatMap(under)];
}
