/** Turns what was given to `capture` into a note. @module */
import { UsageError } from "../../home/error.ts";
import type { Home } from "../../home/home.ts";
import { MAX_NOTE_BYTES, type NewNote, type SavedNote, saveNote } from "../../home/knowledge/notes.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import type { Call } from "../action.ts";

/** What to capture. With none of `text`, `file` and `url`, it is standard input. */
export interface CaptureInput {
  text?: string;
  title?: string;
  untrusted?: boolean;
}

/** Redacts a note and stores it once. */
export async function storeNote(home: Home, note: NewNote, isVouched = false): Promise<SavedNote> {
  if (new Blob([note.text]).size > MAX_NOTE_BYTES) {
    throw new UsageError(`A note is at most ${MAX_NOTE_BYTES >> 20} MiB. Split it, or put the file under knowledge/.`);
  }
  if (note.text.includes("\0")) throw new UsageError("That is binary data. Convert it to text and capture that.");
  const redact = await loadRedactor(home, "store");
  const text = (await redact(note.text.replace(/\r\n?/g, "\n"))).replace(/^\s*\n|^\uFEFF/, "").trimEnd();
  if (text === "") throw new UsageError("There is nothing to capture. Give text, a file or a URL, or pipe text in.");
  const line = async (value?: string): Promise<string | undefined> =>
    clip(oneLine(await redact(value ?? "")), 2000) || undefined;
  return saveNote(home, { ...note, text, title: await line(note.title), source: await line(note.source) }, isVouched);
}

/** Captures a note. */
export async function capture(input: CaptureInput, { home, terminal }: Call): Promise<SavedNote> {
  const text = input.text ?? await terminal.readInput(MAX_NOTE_BYTES) ?? "";
  return storeNote(home, { text, title: input.title, untrusted: input.untrusted ?? false });
}
