/** Turns what was given to `capture` into a note. @module */
import { utf8Bytes } from "../../home/byte_budget.ts";
import { stat } from "../../home/disk.ts";
import { isDocument } from "../../home/documents.ts";
import { UsageError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { typedPath } from "../../home/places.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import type { Call } from "../../policy/action.ts";
import { openOutsideItem } from "../compile/leases.ts";
import { MAX_NOTE_BYTES, type NewNote, type SavedNote, writeNote } from "./notes.ts";

/** What to capture. With none of `text`, `file` and `url`, it is standard input. */
export interface CaptureInput {
  text?: string;
  title?: string;
  untrusted?: boolean;
  file?: string;
  url?: string;
  own?: boolean;
}

/** A note with its text, title and source redacted and tidied, exactly as it would be stored. */
export async function redactedNote(note: NewNote, redact: Redact): Promise<NewNote> {
  const text = (await redact(note.text.replace(/\r\n?/g, "\n"))).replace(/^\s*\n|^\uFEFF/, "").trimEnd();
  const line = async (value = ""): Promise<string | undefined> => clip(oneLine(await redact(value)), 2000) || undefined;
  return { ...note, text, title: await line(note.title), source: await line(note.source) };
}

/** Redacts a note and stores it, unless it is a duplicate. */
export async function storeNote(home: Home, given: NewNote, isUsersOwn = false): Promise<SavedNote> {
  if (utf8Bytes(given.text) > MAX_NOTE_BYTES) {
    throw new UsageError(`A note is at most ${MAX_NOTE_BYTES >> 20} MiB. Split it, or put the file under knowledge/.`);
  }
  if (given.text.includes("\0")) throw new UsageError("That is binary data. Convert it to text and capture that.");
  const note = await redactedNote(given, await loadRedactor(home, "store"));
  if (note.text === "") {
    throw new UsageError("There is nothing to capture. Give text; the command also takes a file, a URL or piped text.");
  }
  return writeNote(home, note, isUsersOwn);
}

/** At a terminal, the text argument may be a URL or a file's path. From the agent it is always text. */
function classifyInput(input: CaptureInput, caller: Call["caller"]): CaptureInput {
  const { text, file, url } = input;
  if ([text, file, url].filter((given) => given !== undefined).length > 1) {
    throw new UsageError("Give one of: text, --file or --url.");
  }
  if (caller === "agent" || text === undefined) return input;
  if (text === "-") return {};
  if (/^https?:\/\/\S+$/i.test(text)) return { url: text };
  const mayBePath = /^[^\n\0]+$/.test(text) && /[./]/.test(text) &&
    text.split("/").every((name) => utf8Bytes(name) < 256);
  // A mistyped path must not be saved as if it were the note.
  const isPath = /^(?:~|\.\.?)?\/\S*$|^\S+\.(?:html?|pdf)$/i.test(text) || (!/\s/.test(text) && isDocument(text));
  return mayBePath && text.length < 1000 && (isPath || stat(typedPath(text))?.isFile) ? { file: text } : input;
}

async function noteOf(input: CaptureInput, { home, terminal, caller }: Call): Promise<NewNote> {
  const { text, file, url } = classifyInput(input, caller);
  if (url !== undefined) {
    if (input.own) throw new UsageError("A web page is always outside text. Leave out --own.");
    return (await import("./file_or_url.ts")).noteFromUrl(url);
  }
  if (file !== undefined) return (await import("./file_or_url.ts")).noteFromFile(home, file, input.own ?? false);
  // What the agent saves while it compiles outside text may have been dictated by that text.
  const untrusted = caller === "agent" && openOutsideItem(home) !== undefined;
  return { text: text ?? await terminal.readInput(MAX_NOTE_BYTES) ?? "", untrusted };
}

/** Captures text, standard input, a file or a URL. */
export async function captureNote(input: CaptureInput, call: Call): Promise<SavedNote> {
  const note = await noteOf(input, call);
  const untrusted = note.untrusted || input.untrusted === true;
  return storeNote(call.home, { ...note, title: input.title ?? note.title, untrusted }, input.own && !untrusted);
}
