/** Finds a text in a home's files and in their names. It changes nothing. @module */
import { decode, ifPresent, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { MAX_FILE_BYTES } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { unquote } from "../../sessions/format.ts";
import { finder } from "./finder.ts";
import { survey, treatmentOf } from "./searched_files.ts";
import { namesText, nameWithout } from "./names.ts";

/** Where a text is. */
export interface Sightings {
  /** The files that hold it. One with a count of 0 has it only in its name. */
  files: { path: string; count: number }[];
  /** Each way in which it is written there. */
  forms: Set<string>;
  /** The files that hold a short text in other capitals. Those may be another word, so they are left. */
  otherCase: string[];
}

/** A file's bytes, unless it has gone or is too large to be text. */
function bytesOf(home: Home, path: string): Uint8Array | undefined {
  const file = `${home.root}/${path}`;
  return (stat(file)?.size ?? 0) > MAX_FILE_BYTES ? undefined : ifPresent(() => Deno.readFileSync(file));
}

/** A file's text, or `undefined` when rewriting it as text would damage it. */
export function editableText(home: Home, path: string): string | undefined {
  try {
    const bytes = bytesOf(home, path);
    return bytes?.includes(0) ? undefined : bytes && decode(bytes, path);
  } catch (error) {
    if (error instanceof KevinError) return undefined;
    throw error;
  }
}

/** Looks for a text in these files, by default all that Kevin may edit. */
export function sight(home: Home, text: string, paths: string[] = survey(home).holders): Sightings {
  const [find, findAnyCase, isNamedForIt] = [finder(text), finder(text, true), namesText(text)];
  const found: Sightings = { files: [], forms: new Set(), otherCase: [] };
  for (const path of paths) {
    const raw = new TextDecoder().decode(bytesOf(home, path));
    const content = treatmentOf(path) === "session" ? unquote(raw.replaceAll("\r\n", "\n")) : raw;
    const anyCase = findAnyCase(content);
    const spans = anyCase.length > 0 ? find(content) : [];
    for (const span of spans) found.forms.add(content.slice(...span));
    if (spans.length > 0 || isNamedForIt(path)) found.files.push({ path, count: spans.length });
    if (anyCase.length > spans.length && !path.startsWith(".state/")) found.otherCase.push(path);
  }
  return found;
}

/** A file that holds a text, and how often. */
export interface Appearance {
  path: string;
  count: number;
}

/** The files of a sighting, to show. Where a name was made from the text, it has `…` in its place. */
export function shown({ files }: Sightings, text: string): Appearance[] {
  return files.map(({ path, count }) => ({
    path: path.split("/").map((name) => nameWithout(name, text, "…")).join("/"),
    count: Math.max(count, 1),
  }));
}
