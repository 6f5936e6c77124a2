/** Markdown files with YAML frontmatter, read as people save them and edited one field at a time. @module */
import { isMap, isNode, isScalar, isSeq, parseDocument, stringify } from "yaml";
import { KevinError } from "./error.ts";

/** A markdown file taken apart. Its body has `\n` line ends. */
export interface Markdown {
  fields: Record<string, unknown>;
  body: string;
}

/** A file whose frontmatter cannot be read. */
export class FrontmatterError extends KevinError {
  constructor(readonly path: string, readonly line: number, readonly reason: string) {
    super(`Cannot read ${path}: line ${line}: ${reason}. Fix its frontmatter; the file was not changed.`);
  }
}

const OPENING = /^\s*?^[\uFEFF]?---[ \t]*\r?\n/my;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/gm;

/** Where the YAML starts and ends, and where the body starts. */
function bounds(text: string, path: string): { start: number; end: number; body: number } | undefined {
  OPENING.lastIndex = 0;
  if (!OPENING.test(text)) return undefined;
  const start = CLOSING.lastIndex = OPENING.lastIndex;
  const closing = CLOSING.exec(text);
  if (!closing) throw new FrontmatterError(path, lineAt(text, start) - 1, "the frontmatter has no closing `---`");
  return { start, end: closing.index, body: CLOSING.lastIndex };
}

/** Where a file's body starts. The file must be one that `parseMarkdown` reads. */
export function bodyStart(text: string): number {
  return bounds(text, "")?.body ?? 0;
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function parseYaml(text: string, start: number, end: number, path: string): ReturnType<typeof parseDocument> {
  const document = parseDocument(text.slice(start, end), { prettyErrors: false });
  const [error] = document.errors;
  if (error) throw new FrontmatterError(path, lineAt(text, start + error.pos[0]), error.message);
  if (document.contents !== null && !isMap(document.contents)) {
    throw new FrontmatterError(path, lineAt(text, start), "the frontmatter is not a list of `key: value` lines");
  }
  return document;
}

/** A file's fields and body. With no frontmatter it has no fields. Dates stay strings. `path` is for errors. */
export function parseMarkdown(text: string, path: string): Markdown {
  const at = bounds(text, path);
  const body = text.slice(at?.body ?? 0).replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  if (!at) return { fields: {}, body };
  const document = parseYaml(text, at.start, at.end, path);
  try {
    return { fields: document.toJS() ?? {}, body };
  } catch (error) {
    if (error instanceof ReferenceError) throw new FrontmatterError(path, lineAt(text, at.start), error.message);
    throw error;
  }
}

function field(key: string, value: unknown, block: boolean): string {
  if (block || !Array.isArray(value)) return stringify({ [key]: value }, { lineWidth: 0 });
  return `${key}: ${stringify(value, { lineWidth: 0, collectionStyle: "flow", flowCollectionPadding: false })}`;
}

/** A new file's text. Fields that are `undefined` are left out. */
export function formatMarkdown({ fields, body }: Markdown): string {
  const lines = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `---\n${lines.map(([key, value]) => field(key, value, false)).join("")}---\n${body}`;
}

/** The text with these fields set, or removed where `undefined`. Every other byte stays. */
export function withFields(text: string, changes: Record<string, unknown>, path: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  if (!bounds(text, path)) text = text.replace(/^\uFEFF?/, `$&---${eol}---${eol}`);
  for (const [key, value] of Object.entries(changes)) {
    const { start, end } = bounds(text, path)!;
    const { contents } = parseYaml(text, start, end, path);
    const pair = isMap(contents) ? contents.items.find((p) => isScalar(p.key) && p.key.value === key) : undefined;
    const wasBlock = isSeq(pair?.value) && !pair.value.flow;
    const line = value === undefined ? "" : field(key, value, wasBlock).replaceAll("\n", eol);
    if (!pair || !isNode(pair.key)) {
      text = text.slice(0, end) + line + text.slice(end);
      continue;
    }
    const from = start + pair.key.range![0];
    const valueEnd = start + (isNode(pair.value) ? pair.value : pair.key).range![1];
    const to = from + text.slice(from, valueEnd).trimEnd().length;
    const lineEnd = text.indexOf("\n", to) + 1;
    // A comment after the old value stays, unless the new one spans lines and would swallow it.
    const oneLine = line.indexOf("\n") === line.length - 1 && line !== "";
    text = text.slice(0, from) + (oneLine ? line.trimEnd() + text.slice(to) : line + text.slice(lineEnd));
  }
  return text;
}
