/** Reads and redacts all of one item, for its own view. @module */
import { ifAccessible } from "../../home/disk.ts";
import { fileVersion } from "../../home/file_version.ts";
import { clip } from "../../home/text.ts";
import { reasonPath } from "../../knowledge/lessons/changes.ts";
import { readLeniently } from "../../knowledge/lint/unreadable.ts";
import { sourcesOf, textField } from "../../knowledge/pages/page.ts";
import { findSession, readSession, type Turn } from "../../sessions/mod.ts";
import { checklistOf, sectionOf } from "../../tasks/format/body.ts";
import type { DocumentItem, Item, SessionItem, TaskItem } from "./item.ts";
import type { Library } from "./library.ts";
import { type Provenance, provenanceOf } from "./provenance.ts";
import { summariseSessions } from "./sessions.ts";

/** How many turns one view of a session has. */
export const TURNS_A_PAGE = 200;

/** The text of a task or another document. */
export interface Contents {
  body: string;
  /** The `fileVersion` of what was read. An edit is refused if the file no longer has it. */
  version: string;
  /** Whether `body` is only the start of the text. */
  isCut: boolean;
  /** Whether redaction took something out, which a new text typed over this one would lose. */
  isRedacted: boolean;
}

/** A task's text. */
export interface TaskContents extends Contents {
  /** The description, unless part of it is redacted. */
  description?: string;
  /** Whether the checklist's items have the numbers that they have in the file. */
  keepsNumbers: boolean;
}

/** A document's text, with where it came from. */
export interface DocumentContents extends Contents, Provenance {
  /** The title and summary in its frontmatter. */
  fields: { title: string; summary: string };
  /** The URL or file that a note was captured from. */
  origin?: string;
  /** When and why a lesson was retired. */
  retirement?: string;
}

/** Some of a session's turns. */
export interface SessionContents {
  cwd: string;
  /** The index of the first of `turns`. */
  first: number;
  total: number;
  turns: Pick<Turn, "role" | "text" | "time" | "work" | "undone">[];
}

async function contentsOf({ redact }: Library, text: string, raw: string, limit: number): Promise<Contents> {
  const body = await redact(raw);
  return { body: clip(body, limit), version: fileVersion(text), isCut: body.length > limit, isRedacted: body !== raw };
}

/** Reads a task, up to `limit` characters. */
export async function readTaskContents(library: Library, { path }: TaskItem, limit: number): Promise<TaskContents> {
  const { text, body } = readLeniently(library.home, path);
  const contents = await contentsOf(library, text, body, limit);
  const description = sectionOf(body, "Description");
  return {
    ...contents,
    description: description === sectionOf(contents.body, "Description") ? description : undefined,
    keepsNumbers: !contents.isRedacted || checklistOf(body).length === checklistOf(contents.body).length,
  };
}

/** Reads a document, up to `limit` characters. `isRead` limits which of its sources are opened. */
export async function readDocumentContents(
  library: Library,
  { kind, path, isRetired }: DocumentItem,
  limit: number,
  isRead?: (source: Item) => boolean,
): Promise<DocumentContents> {
  const { home, redact } = library;
  const { text, fields, body } = readLeniently(home, path);
  const contents = await contentsOf(library, text, body, limit);
  const field = (name: string): Promise<string> => redact(textField(fields[name]));
  const cited = sourcesOf({ fields: { sources: kind === "lesson" ? fields.source : fields.sources } });
  const isTraced = kind === "page" || cited.length > 0;
  return {
    ...contents,
    ...isTraced
      ? await provenanceOf(library, { path, body: contents.body, cited }, isRead)
      : { sources: [], changes: [] },
    fields: { title: await field("title"), summary: await field("summary") },
    origin: kind === "note" ? await field("source") : undefined,
    retirement: isRetired ? await redact(readLeniently(home, reasonPath(path)).body) : undefined,
  };
}

/** Reads one page of a session's turns. It stops early once it has `limit` characters. */
export async function readSessionContents(
  library: Library,
  item: SessionItem,
  page: number,
  limit: number,
): Promise<SessionContents> {
  const { home, redact } = library;
  await summariseSessions(library, [item]);
  const session = ifAccessible(() => item.hasCopies ? findSession(home, item.path) : readSession(home, item.path));
  const [first, turns]: [number, SessionContents["turns"]] = [page * TURNS_A_PAGE, []];
  let left = limit;
  for (const turn of session?.turns.slice(first, first + TURNS_A_PAGE) ?? []) {
    if (left <= 0) break;
    const [text, work] = [clip(await redact(turn.text), limit), await Promise.all(turn.work.map(redact))];
    turns.push({ role: turn.role, time: turn.time, undone: turn.undone, text, work });
    left -= text.length + work.join().length;
  }
  return { cwd: await redact(session?.cwd ?? ""), first, total: session?.turns.length ?? 0, turns };
}
