/** Brings Claude Code's auto-memory of a project into the inbox. The host's files are only read. @module */
import { basename } from "path";
import { readFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { counted } from "../../home/text.ts";
import { autoMemoryFiles, autoMemoryNote } from "../../hosts/claude/auto_memory.ts";
import { redactedNote, storeNote } from "../../knowledge/notes/capture.ts";
import { findDuplicateNote, MAX_NOTE_BYTES, type NewNote } from "../../knowledge/notes/notes.ts";
import { isForgottenNote } from "../forget/forgotten_notes.ts";

/** What an import of auto-memory would do. */
interface AutoMemoryPlan {
  /** The notes that are not in the inbox yet, redacted. */
  notes: NewNote[];
  /** Why each file that cannot be read is left out. */
  errors: string[];
  /** The plan as indented lines to print. */
  lines: string[];
}

function readNote(home: Home, path: string): NewNote {
  const info = stat(path);
  if ((info?.size ?? 0) > MAX_NOTE_BYTES) {
    throw new KevinError(`Cannot import ${path}: it is over ${MAX_NOTE_BYTES >> 20} MiB.`);
  }
  const { fields, body } = parseLeniently(readFile(path) ?? "", path);
  // The note is dated by its file's modification time, so that an old note cannot replace a newer fact.
  const time = info?.mtime?.toTemporalInstant().toZonedDateTimeISO(timeZone(home));
  return {
    ...autoMemoryNote(path, fields, body),
    source: `Claude Code auto-memory, ${basename(path)}`,
    untrusted: false,
    time,
  };
}

/** Finds the auto-memory of the project in a real, absolute folder. It writes nothing. */
export async function planAutoMemory(home: Home, projectFolder: string): Promise<AutoMemoryPlan> {
  const redact = await loadRedactor(home, "store");
  const [notes, errors]: [NewNote[], string[]] = [[], []];
  let known = 0;
  for (const path of autoMemoryFiles(projectFolder)) {
    try {
      const note = await redactedNote(readNote(home, path), redact);
      if (note.text === "" || await isForgottenNote(home, note.text)) continue;
      if (findDuplicateNote(home, note.text)) known++;
      else notes.push(note);
    } catch (error) {
      if (!(error instanceof KevinError)) throw error;
      errors.push(error.message);
    }
  }
  const already = known ? `, ${known} here already` : "";
  const heading = `  Claude Code's auto-memory: ${counted(notes.length, "new note")}${already}`;
  return { notes, errors, lines: [heading, ...notes.map(({ title }) => `    ${title}`)] };
}

/** Stores a plan's notes, and gives the paths of those that were new. */
export async function importAutoMemory(home: Home, { notes }: AutoMemoryPlan): Promise<string[]> {
  const paths: string[] = [];
  for (const note of notes) {
    const { path, duplicate } = await storeNote(home, note);
    if (!duplicate) paths.push(path);
  }
  return paths;
}
