/** What a search shows of a document. It is read from the file as it is now, and redacted before any cut. @module */
import { KevinError } from "../error.ts";
import { fileInfo } from "../files.ts";
import { clip, oneLine, untrusted } from "../text.ts";
import { type Document, readDocument, type Reader } from "./document.ts";
import type { Kind } from "./kinds.ts";
import { passagesOf, placeOf } from "./passages.ts";
import type { Ranked } from "./rank.ts";
import { snippetOf } from "./snippet.ts";
import { ifReadable } from "./sources.ts";

/** A document that a search found. */
export interface Hit {
  kind: Kind;
  /** For a session the host's id, for a task its id, and else the file's name. */
  id: string;
  path: string;
  /** The day of the passage, in the user's time zone. */
  date: string;
  title: string;
  snippet: string;
  host?: string;
  /** For a session, the index of the turn that matched, as `session_get` takes it. */
  turn?: number;
  /** Whether the text came from outside. The snippet is then wrapped in `<untrusted>`. */
  untrusted?: true;
}

/** What decides which part of a passage is shown. */
export interface Focus {
  worth: Map<string, number>;
  length: number;
}

const MAX_TITLE_LENGTH = 80;
const MAX_ID_LENGTH = 200;

/** The passage that matched. A short one comes with the next, which for a question or a title is the answer. */
async function textAt(
  { redact }: Reader,
  { sections }: Document,
  section: number,
  piece: number,
  length: number,
): Promise<string> {
  const passages = async (at: number): Promise<string[]> => passagesOf(await redact(sections[at]?.text ?? ""));
  if (sections[section]!.role === "title") {
    return (await passages(section + 1))[0]!.trim() || (await passages(section))[0]!;
  }
  const [own = "", next] = (await passages(section)).slice(piece);
  if (own.length > length * 0.8) return own;
  return next === undefined
    ? [own, (await passages(section + 1))[0]!].filter((text) => text.trim()).join(" ¶ ")
    : own + next;
}

async function documentAt(reader: Reader, path: string): Promise<Document | undefined> {
  const info = ifReadable(() => fileInfo(reader.home, path));
  try {
    return info?.isFile ? await readDocument(reader, path, info) : undefined;
  } catch (error) {
    // It changed this moment, and the next search will say how.
    if (error instanceof KevinError) return undefined;
    throw error;
  }
}

/** The hit for a ranked document, or `undefined` when its file can no longer be read. */
export async function hitFor(reader: Reader, path: string, ranked: Ranked, focus: Focus): Promise<Hit | undefined> {
  const document = await documentAt(reader, path);
  const { section, piece } = placeOf(ranked.entry.shapes, ranked.passage);
  const date = document?.sections[section]?.day;
  if (!document || date === undefined) return undefined;
  const shown = async (text: string, limit: number): Promise<string> => clip(oneLine(await reader.redact(text)), limit);
  const snippet = snippetOf(await textAt(reader, document, section, piece, focus.length), focus.worth, focus.length);
  return {
    kind: document.kind,
    id: await shown(document.id, MAX_ID_LENGTH),
    path: await reader.redact(path),
    date,
    title: await shown(document.title, MAX_TITLE_LENGTH),
    snippet: document.isUntrusted ? untrusted(snippet, "outside the home") : snippet,
    ...document.host && { host: await shown(document.host, MAX_TITLE_LENGTH) },
    ...document.kind === "session" && { turn: section },
    ...document.isUntrusted && { untrusted: true },
  };
}
