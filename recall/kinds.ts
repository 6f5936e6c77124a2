import { isWithin } from "../home/disk.ts";
import { LAYOUT } from "../home/layout.ts";

/** The kinds of document that recall searches. */
export const DOCUMENT_KINDS = ["session", "page", "lesson", "note", "report", "task", "project"] as const;

export type DocumentKind = typeof DOCUMENT_KINDS[number];

const FOLDER_KINDS: [folder: string, kind: DocumentKind][] = [
  [LAYOUT.sessions, "session"],
  [LAYOUT.lessons, "lesson"],
  [`${LAYOUT.knowledge}/raw`, "note"],
  [LAYOUT.knowledge, "page"],
  [LAYOUT.reports, "report"],
];

/** The kind of document that belongs at a path in one of the content folders. */
export function kindAt(path: string): DocumentKind {
  const kind = FOLDER_KINDS.find(([folder]) => isWithin(path, folder))?.[1];
  return kind ?? (path.toLowerCase().split("/").slice(2, -1).includes("tasks") ? "task" : "project");
}
