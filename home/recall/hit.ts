/** What a search shows of a document. Each field is redacted before any cut. @module */
import type { Redact } from "../redaction/mod.ts";
import { clip, oneLine, untrusted } from "../text.ts";
import type { Kind } from "./kinds.ts";
import { placeOf } from "./passages.ts";
import type { Reading } from "./reading.ts";
import { snippetOf } from "./snippet.ts";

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
async function textOf(
  { document, passagesIn }: Reading,
  section: number,
  piece: number,
  length: number,
): Promise<string> {
  const [own = "", next] = (await passagesIn(section)).slice(piece);
  const { role } = document.sections[section]!;
  if (role !== "title" && own.length > length * 0.8) return own;
  if (role !== "title" && next !== undefined) return own + next;
  const [following = ""] = document.kind === "session" || role === "title" ? await passagesIn(section + 1) : [];
  if (following.trim() === "") return own;
  return role === "title" ? following : `${own} ¶ ${following}`;
}

/** The hit for a document, or `undefined` when its file has just lost the passage. */
export async function hitFor(reading: Reading, redact: Redact, { worth, length }: Focus): Promise<Hit | undefined> {
  const { document, path, entry, passage } = reading;
  const { section, piece } = placeOf(entry.shapes, passage);
  const { day, turn } = document.sections[section] ?? {};
  if (day === undefined) return undefined;
  const shown = async (text: string, limit: number): Promise<string> => clip(oneLine(await redact(text)), limit);
  const snippet = snippetOf(await textOf(reading, section, piece, length), worth, length);
  return {
    kind: document.kind,
    id: await shown(document.id, MAX_ID_LENGTH),
    path: await redact(path),
    date: day,
    title: await shown(document.title, MAX_TITLE_LENGTH),
    snippet: document.isUntrusted ? untrusted(snippet, "outside the home") : snippet,
    ...document.host && { host: await shown(document.host, MAX_TITLE_LENGTH) },
    ...turn !== undefined && { turn },
    ...document.isUntrusted && { untrusted: true },
  };
}
