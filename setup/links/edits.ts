/**
 * Edits to files that are the user's, outside any home. Each edit's record keeps the file's earlier text, so that
 * undoing it restores every byte. If the file has changed since, only Kevin's entries or lines are taken out.
 * @module
 */
import { dirname, join } from "path";
import { entries, ifPresent, readFile, realPath, replaceFile, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { type JsonObject, parseObject, readObject, valueAt } from "../../home/json.ts";
import { addEntry, canonicalJson, entriesOf, fromEntries, hasEntry, removeEntry } from "../../home/merge/entries.ts";
import { editJsonText } from "../../home/merge/json_text.ts";
import { mergeTemplate, withBlock } from "../../home/merge/text.ts";
import { editToml, parseToml } from "../../home/merge/toml_text.ts";
import { stateFolder } from "../../home/places.ts";

/** What Kevin adds to one file: entries of a JSON or TOML file, or a marked block of lines. */
export type Addition = { entries: JsonObject } | { lines: string; isScript?: true };

/** The record of one edited file. */
export interface Edit {
  addition: Addition;
  /** The file's text without the addition. It is absent if there was no file. */
  original?: string;
  /** The file's text with it. */
  written: string;
  /** The folders that were created for the file, innermost first. */
  madeFolders: string[];
}

/** The records, by the absolute path of each file. */
export type Edits = Record<string, Edit>;

/** A change to one file. A text is `undefined` where there is no file. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

function editsFile(): string {
  return join(stateFolder(), "link-edits.json");
}

/** Reads the records of all edited files. */
export function readEdits(): Edits {
  return readObject(editsFile()) as unknown as Edits;
}

/** Replaces the records. They can quote a key from the user's settings, so only the user may read them. */
function writeEdits(edits: Edits): void {
  if (Object.keys(edits).length > 0) replaceFile(editsFile(), `${JSON.stringify(edits, null, 2)}\n`, 0o600);
  else ifPresent(() => Deno.removeSync(editsFile()));
}

/** The settings in the text of a JSON or TOML file. */
export function parseSettings(path: string, text = ""): JsonObject {
  return (path.endsWith(".toml") ? parseToml : parseObject)(text, path);
}

async function withSettings(path: string, text: string, wanted: JsonObject): Promise<string> {
  return path.endsWith(".toml") ? await editToml(text, wanted, path) : editJsonText(text, wanted);
}

async function withoutEntries(path: string, text: string, added: JsonObject, original?: string): Promise<string> {
  const [settings, earlier] = [parseSettings(path, text), parseSettings(path, original)];
  for (const entry of entriesOf(added)) {
    if (hasEntry(earlier, entry) || !hasEntry(settings, entry)) continue;
    const replaced = entry.kind === "value" ? valueAt(earlier, ...entry.path) : undefined;
    if (replaced === undefined) removeEntry(settings, entry);
    else addEntry(settings, { ...entry, value: replaced }, path);
  }
  return await withSettings(path, text, settings);
}

/**
 * Takes Kevin's entries out of a file that has changed since. Editing may also have tidied the user's own lines, or
 * dropped an empty list, so that is undone too wherever the user has not changed those lines.
 */
async function withEditUndone(path: string, text: string, added: JsonObject, edit: Edit): Promise<string> {
  const own = await withoutEntries(path, text, added, edit.original);
  if (edit.original === undefined) return own;
  const tidied = await withoutEntries(path, edit.written, added, edit.original);
  const merged = mergeTemplate(own, tidied, edit.original).text;
  const meaning = (text: string): Promise<string | undefined> =>
    Promise.try(() => canonicalJson(fromEntries(entriesOf(parseSettings(path, text))))).catch(() => undefined);
  return await meaning(merged) === await meaning(own) ? merged : own;
}

/** A file's text without Kevin's addition, or `undefined` if there would then be no file. */
export async function ownText(path: string, edit: Edit | undefined): Promise<string | undefined> {
  const text = readFile(path);
  if (text === undefined || !edit) return text;
  const { addition, original, written } = edit;
  if (text === written) return original;
  const own = "lines" in addition ? withBlock(text, "") : await withEditUndone(path, text, addition.entries, edit);
  return original === undefined && /^\s*(\{\s*\})?\s*$/.test(own) ? undefined : own;
}

async function withAddition(path: string, text: string | undefined, addition: Addition): Promise<string> {
  if ("lines" in addition) return withBlock(text ?? (addition.isScript ? "#!/bin/sh\n" : ""), addition.lines);
  const settings = parseSettings(path, text);
  for (const entry of entriesOf(addition.entries)) if (!hasEntry(settings, entry)) addEntry(settings, entry, path);
  return await withSettings(path, text ?? "", settings);
}

function missingFolders(folder: string): string[] {
  return stat(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}

/** Plans to give a file an addition, or with `undefined` to take Kevin's out. `edit` is the record to keep. */
export async function planEdit(
  path: string,
  last: Edit | undefined,
  addition: Addition | undefined,
): Promise<FileChange & { edit?: Edit }> {
  const before = readFile(path);
  // An addition that is in place is not written again, because a host may tie its trust in a hook to its position.
  const isSame = last && addition && canonicalJson(last.addition) === canonicalJson(addition);
  if (isSame && await withAddition(path, before, addition) === before) {
    return { path, before, after: before, edit: last };
  }
  const original = await ownText(path, last);
  if (!addition) return { path, before, after: original };
  const written = await withAddition(path, original, addition);
  const madeFolders = [...new Set([...missingFolders(dirname(path)), ...last?.madeFolders ?? []])];
  return { path, before, after: written, edit: { addition, original, written, madeFolders } };
}

/** Applies changes, and replaces the records `last` with `next`. If it is killed, the next plan finishes the work. */
export function applyEdits(changes: FileChange[], last: Edits, next: Edits): void {
  const changed = changes.find(({ path, before }) => readFile(path) !== before);
  if (changed) {
    throw new KevinError(`${changed.path} changed while the plan was being made. Nothing was changed; run this again.`);
  }
  writeEdits({ ...last, ...next });
  for (const { path, after } of changes) {
    const { addition } = next[path] ?? {};
    if (after === undefined) Deno.removeSync(realPath(path));
    else replaceFile(realPath(path), after, addition && "isScript" in addition ? 0o755 : undefined);
  }
  const undone = Object.keys(last).filter((path) => !next[path]);
  for (const folder of undone.flatMap((path) => last[path]!.madeFolders)) {
    if (entries(folder).length === 0) ifPresent(() => Deno.removeSync(folder));
  }
  writeEdits(next);
}
