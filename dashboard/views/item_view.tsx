/** Reads an item or a project, and gives its view. @module */
import { clip } from "../../home/text.ts";
import { readLeniently } from "../../knowledge/lint/unreadable.ts";
import { readDocumentContents, readSessionContents, readTaskContents } from "../library/contents.ts";
import type { Item } from "../library/item.ts";
import type { Library } from "../library/library.ts";
import type { ProjectItem } from "../library/tasks.ts";
import { DocumentView } from "./document.tsx";
import type { Part } from "./frame.tsx";
import { SessionView } from "./sessions.tsx";
import type { JSX } from "./site.ts";
import { TaskView } from "./task.tsx";
import { ProjectView } from "./task_lists.tsx";

const MAX_README = 20_000;

/** The part of the dashboard that each kind of item is under. */
export const PART_OF: Record<Item["kind"], Part> = {
  task: "tasks",
  project: "tasks",
  session: "sessions",
  report: "reports",
  page: "memory",
  lesson: "memory",
  note: "memory",
  identity: "memory",
};

/** How much of an item its view has. */
interface ViewOptions {
  backlinks?: Set<Item>;
  /** About how many characters of its text. */
  limit: number;
  /** Which page of a long session, from 0. */
  page?: number;
  /** Which of a page's sources are opened to find their turns. */
  isRead?(source: Item): boolean;
}

/** An item's view. */
export async function itemView(
  library: Library,
  item: Item,
  { backlinks, limit, page = 0, isRead }: ViewOptions,
): Promise<JSX.Element> {
  if (item.kind === "task") {
    return <TaskView item={item} contents={await readTaskContents(library, item, limit)} backlinks={backlinks} />;
  }
  if (item.kind === "session") {
    return (
      <SessionView item={item} contents={await readSessionContents(library, item, page, limit)} backlinks={backlinks} />
    );
  }
  return (
    <DocumentView
      item={item}
      contents={await readDocumentContents(library, item, limit, isRead)}
      backlinks={backlinks}
    />
  );
}

/** A project's view. */
export async function projectView(
  { home, redact }: Library,
  project: ProjectItem,
  page?: number,
): Promise<JSX.Element> {
  const readme = project.path && clip(await redact(readLeniently(home, project.path).body), MAX_README);
  return <ProjectView project={project} readme={readme} page={page} />;
}
