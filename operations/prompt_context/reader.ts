/** Reads the documents that the index nominates, as far as a session may be shown them. @module */
import { ifAccessible } from "../../home/disk.ts";
import { isNone } from "../../home/fields.ts";
import { fileInfo } from "../../home/files.ts";
import { LAYOUT } from "../../home/layout.ts";
import { appliesTo, REASON_SUFFIX } from "../../knowledge/lessons/read.ts";
import type { ReadContext } from "../../recall/document.ts";
import type { RankedDocument } from "../../recall/rank.ts";
import { loadDocument, type LoadedDocument } from "../../recall/ranked_document.ts";
import { pathFinder } from "../../recall/unscanned_sources.ts";
import { LONG_SESSION_BYTES } from "../../sessions/parts.ts";

/** How much text is read for one prompt, at most. Of a long session, only a few parts are. */
const MAX_READ_BYTES = 8 * 1024 * 1024;

/** Reads ranked documents, each at most once. */
export interface Reader {
  isOwnSession(ranked: RankedDocument): boolean;
  /** Gives `undefined` for a document that is gone, denied or too large. */
  read(ranked: RankedDocument): Promise<LoadedDocument | undefined>;
  /** The same, and also for one that may not be shown. */
  load(ranked: RankedDocument): Promise<LoadedDocument | undefined>;
}

function mayShow({ document, path }: LoadedDocument, session: string, project?: string): boolean {
  const { kind, id, projects, isUntrusted } = document;
  if (isUntrusted || (kind === "session" && id === session)) return false;
  // Every session in the home has this page already.
  if (kind !== "lesson") return project !== undefined || path !== LAYOUT.memory;
  const own = projects.filter((name) => name && !isNone(name)).join(", ") || undefined;
  return !path.endsWith(REASON_SUFFIX) && appliesTo({ project: own }, project);
}

/** The reader for one prompt of a session. `project` is that of a linked folder. */
export function readerFor(context: ReadContext, session: string, project?: string): Reader {
  const [findPath, files] = [pathFinder(context.home), new Map<number, Promise<LoadedDocument | undefined>>()];
  let room = MAX_READ_BYTES;
  const read: Reader["read"] = async (one) => {
    const path = findPath(one.entry);
    if (path && !files.has(one.number)) {
      const size = one.entry.parts
        ? LONG_SESSION_BYTES
        : ifAccessible(() => fileInfo(context.home, path))?.size ?? Infinity;
      if (size > room) return undefined;
      room -= size;
      files.set(one.number, loadDocument(context, path, one));
    }
    // Another search may have matched another passage of the file.
    const loaded = await files.get(one.number);
    return loaded && { ...loaded, ...one };
  };
  return {
    isOwnSession: ({ entry }) => entry.kind === "session" && findPath(entry)?.endsWith(`-${session}.md`) === true,
    read,
    load: (one) => read(one).then((loaded) => loaded && mayShow(loaded, session, project) ? loaded : undefined),
  };
}
