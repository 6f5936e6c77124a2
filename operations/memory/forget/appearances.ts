/** Finds a text in a home's files and in their names. It changes nothing. @module */
import { decode, ifPresent, stat } from "../../../home/disk.ts";
import { KevinError } from "../../../home/error.ts";
import { MAX_FILE_BYTES } from "../../../home/files.ts";
import type { Home } from "../../../home/home.ts";
import { occurrences, replaceSpans, type Span } from "../../../home/redaction/span.ts";
import { unquote } from "../../../home/sessions/format.ts";
import { oneLine, withoutImports } from "../../../home/text.ts";
import { holderPaths, treatmentOf } from "./holders.ts";
import { namesText, planRenames, type Rename } from "./names.ts";

/** Where a text is. */
export interface Sightings {
  /** The files that hold it. One with a count of 0 has it only in its name. */
  files: { path: string; count: number }[];
  renames: Rename[];
  /** The files that hold it in other capitals. Those may be another word, so they are left. */
  otherCase: string[];
}

/** The ways in which Kevin and editors come to write one text. */
function spellings(text: string): string[] {
  const plain = text.replaceAll("\r\n", "\n").toWellFormed();
  return [
    ...new Set([
      ...[text, plain, plain.replaceAll("\n", "\r\n"), oneLine(plain), plain.normalize("NFC"), plain.normalize("NFD")],
      ...[withoutImports(plain).replace(/^\u200B/, ""), encodeURIComponent(plain), JSON.stringify(plain).slice(1, -1)],
    ]),
  ];
}

function spansOf(content: string, wanted: string[]): Span[] {
  const spans = wanted.flatMap((spelling) => occurrences(content, spelling));
  return [...new Map(spans.map((span) => [span[1], span])).values()];
}

/** A function that puts `placeholder` wherever a text has `text`, in any of its spellings. */
export function remover(text: string, placeholder: string): (content: string) => string {
  const wanted = spellings(text);
  return (content) => replaceSpans(content, spansOf(content, wanted), placeholder);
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

/** Looks for a text everywhere. `word` is what would stand for it in a file's name. */
export function sight(home: Home, text: string, word: string): Sightings {
  const wanted = spellings(text);
  const isNamedForIt = namesText(text);
  const anyCase = new RegExp(RegExp.escape(text), "giu");
  const [files, otherCase]: [Sightings["files"], string[]] = [[], []];
  for (const path of holderPaths(home)) {
    const raw = new TextDecoder().decode(bytesOf(home, path));
    const content = treatmentOf(path) === "session" ? unquote(raw.replaceAll("\r\n", "\n")) : raw;
    const count = spansOf(content, wanted).length;
    if (count > 0 || isNamedForIt(path)) files.push({ path, count });
    const others = new Set(content.match(anyCase)).difference(new Set(wanted));
    if (!path.startsWith(".state/") && spansOf(content, [...others]).length > 0) otherCase.push(path);
  }
  const exists = (path: string): boolean => stat(`${home.root}/${path}`) !== undefined;
  return { files, renames: planRenames(files.map(({ path }) => path), text, word, exists), otherCase };
}
