/** Markdown files with YAML frontmatter, read as people save them and edited one field at a time. @module */
import { type Document, isMap, isNode, isScalar, isSeq, parseDocument, stringify, visit } from "yaml";
import { KevinError } from "./error.ts";
import { DATE_FIELDS, fieldName, type Fields, isUntrusted, knownFields, underOwnKeys } from "./fields.ts";
import { flatFields } from "./flat_yaml.ts";
import { looseFields } from "./loose_fields.ts";
import { withoutPrivate } from "./redaction/private.ts";

/** A parsed markdown file. Its body has `\n` line ends. */
export interface Markdown {
  fields: Fields;
  body: string;
}

/** A file whose frontmatter cannot be read. */
export class FrontmatterError extends KevinError {
  constructor(readonly path: string, readonly line: number, readonly reason: string) {
    super(`Cannot read ${path}: line ${line}: ${reason}. Fix its frontmatter; the file was not changed.`);
  }
}

const MAX_FRONTMATTER_LENGTH = 512 * 1024;
/** The number of keys is limited because the YAML library takes quadratic time to resolve their aliases. */
const MAX_KEYS = 5000;
const OPENING = /^\s*(?<![^\n\uFEFF])---[^\S\r\n]*(?:\r?\n|(\r))/;
const CLOSING = /(?<=\n)(?:---|\.\.\.)[^\S\n]*(?:\n|$)/g;

/** What to say of fields that are not written as frontmatter. */
export const MISPLACED_FIELDS = "its fields must come first, between two lines of `---`";

/** The YAML library's most common errors, reworded for someone who does not know YAML. */
const PLAIN_REASONS: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: "a value with `: ` in it needs quotes, and a key must not be indented",
  BAD_SCALAR_START: "a value that starts with `@`, `%` or a backtick needs quotes",
  TAB_AS_INDENT: "it is indented with a tab, where YAML needs spaces",
  MULTILINE_IMPLICIT_KEY: "a line must be `key: value`, with a space after the colon",
};

/** The fields whose values are keywords, dates or ids. A ` #` after such a value can only start a comment. */
const KEYWORD_FIELDS = [
  ...DATE_FIELDS,
  ..."id type status priority project depends_on parent repeat untrusted pinned".split(" "),
];
/** Stands in for a `#` that is text while the library parses. Unicode reserves this character for such uses. */
const TEXT_HASH = "\uFDD0";
/** These stand in likewise for the `!` and `&` that start a title, where YAML would drop the first word. */
const TEXT_STARTS: Record<string, string> = { "!": "\uFDD1", "&": "\uFDD2" };

function isKeywordField(key: string): boolean {
  return KEYWORD_FIELDS.includes(fieldName(key) ?? "");
}

/**
 * Hides each `#` that YAML would take for a comment and a person means as text: `title: Fix issue #42`, `tags: #a #b`.
 * One with a space after it still starts a comment, except before a number in a title. No offset changes.
 */
function withTextHashesHidden(yaml: string): string {
  return yaml.replace(
    /^( *(?:- +|(\w[\w -]{0,63}):[ \t]+))(?![ \t"'{|>&!])(.*#.*)/gm,
    (_, start, key = "", value: string) => {
      const end = value.startsWith("[")
        ? Math.max(0, value.lastIndexOf("]"))
        : isKeywordField(key) && !value.startsWith("#")
        ? 0
        : value.length;
      const hash = fieldName(key) === "title" ? /#(?=\S| \d)/g : /#(?=\S)/g;
      return start + value.slice(0, end).replace(hash, TEXT_HASH) + value.slice(end);
    },
  );
}

/** Hides a `!` or `&` that starts a title or a summary, unless it is one of YAML's own types or an anchor in use. */
function withTextStartsHidden(yaml: string): string {
  return yaml.replace(
    /^( *(?:title|name|summary|description) *:[ \t]+)([!&])(?!!(?:str|int|null)\b)(?=(\S*))/gim,
    (whole, start, mark, word) => mark === "&" && yaml.includes(`*${word}`) ? whole : start + TEXT_STARTS[mark],
  );
}

interface Offsets {
  start: number;
  end: number;
  body: number;
}

/** Where the YAML starts and ends, and where the body starts. */
function bounds(text: string, path: string): Offsets | undefined {
  const opening = OPENING.exec(text);
  if (!opening) return undefined;
  const start = CLOSING.lastIndex = opening[0].length;
  const refuse = (reason: string): never => {
    throw new FrontmatterError(path, lineAt(text, start - 1), reason);
  };
  if (opening[1]) refuse("its lines end in CR; save it with LF or CRLF line ends");
  const closing = CLOSING.exec(text) ?? refuse("the frontmatter has no closing `---`");
  if (closing.index - start > MAX_FRONTMATTER_LENGTH) {
    refuse(`the frontmatter is over ${MAX_FRONTMATTER_LENGTH >> 10} KiB`);
  }
  return { start, end: closing.index, body: CLOSING.lastIndex };
}

/** Where a file's body starts. The file must be one that `parseMarkdown` reads. */
export function bodyStart(text: string): number {
  return bounds(text, "")?.body ?? 0;
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

function parseYaml(text: string, { start, end }: Offsets, path: string): Document {
  const yaml = text.slice(start, end);
  if (yaml.split(/:\s/, MAX_KEYS + 2).length > MAX_KEYS + 1) {
    throw new FrontmatterError(path, lineAt(text, start), `the frontmatter has over ${MAX_KEYS} keys`);
  }
  // Text that was copied from a web page can have a no-break space where YAML needs a plain one.
  const spaced = yaml.replace(/^( *(?:-|\w[\w \xA0-]{0,63}:))\xA0/gm, "$1 ");
  const hidden = /[\uFDD0-\uFDD2]/.test(yaml) ? spaced : withTextHashesHidden(withTextStartsHidden(spaced));
  let document: Document;
  try {
    document = parseDocument(hidden, { prettyErrors: false, logLevel: "error", uniqueKeys: false });
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new FrontmatterError(path, lineAt(text, start), "the frontmatter is nested too deeply");
  }
  const [error] = document.errors;
  if (error) {
    // The library reports an unclosed quote or bracket further down, but the user must fix it where it opens.
    const unclosed = /^[\w-]+: *(?:"(?!.*")|'(?!.*')|\[(?!.*\])|\{(?!.*\}))/m.exec(yaml.slice(0, error.pos[1] + 1));
    const marker = /^<{7} /m.exec(yaml);
    const [at, reason] = marker
      ? [marker.index, "a git conflict is unresolved"]
      : unclosed && /MISSING_CHAR|BAD_INDENT/.test(error.code)
      ? [unclosed.index, "a quote or bracket is not closed"]
      : error.message.includes("block-seq-ind")
      ? [error.pos[0], "a value that starts with a dash needs quotes"]
      : error.message.endsWith("at node end")
      ? [error.pos[0], "a value that goes on after its closing bracket or quote needs quotes around all of it"]
      : [Math.min(error.pos[0], yaml.length - 1), PLAIN_REASONS[error.code] ?? error.message];
    throw new FrontmatterError(path, lineAt(text, start + at), reason);
  }
  if (document.contents !== null && !isMap(document.contents)) {
    throw new FrontmatterError(path, lineAt(text, start), "the frontmatter is not a list of `key: value` lines");
  }
  visit(document, {
    // The library's own check for duplicate keys takes quadratic time.
    Map(_, { items }): void {
      const seen = new Set<unknown>();
      for (const key of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(key.value)) {
          throw new FrontmatterError(path, lineAt(text, start + key.range![0]), "this key is given twice");
        }
        seen.add(key.value);
      }
    },
    Scalar(_, node): void {
      if (typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
      if (typeof node.value !== "string" || hidden === spaced) return;
      node.value = node.value.replaceAll(TEXT_HASH, "#").replace(TEXT_STARTS["!"]!, "!").replace(
        TEXT_STARTS["&"]!,
        "&",
      );
    },
    // A word processor or a phone curls the quotes that were typed.
    Pair(_, { key, value }): void {
      if (!isScalar(value) || value.type !== "PLAIN" || typeof value.value !== "string") return;
      if (isKeywordField(String(key))) value.value = value.value.replace(/^[“„‘](.*)[”“’]$/, "$1");
    },
  });
  return document;
}

/**
 * A file's fields, under the keys that it uses, and its body. With no frontmatter it has no fields. Dates stay strings, and so does a number that would
 * lose its spelling, such as `007` or `1.10`. `path` is for errors.
 */
export function parseMarkdown(text: string, path: string): Markdown {
  const at = bounds(text, path);
  const body = text.slice(at?.body ?? 0).replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const misplaced = !at && looseFields(body).misplaced;
  if (misplaced) throw new FrontmatterError(path, misplaced, MISPLACED_FIELDS);
  if (!at) return { fields: {}, body };
  const flat = flatFields(text.slice(at.start, at.end));
  if (flat) return { fields: flat, body };
  const document = parseYaml(text, at, path);
  try {
    return { fields: document.toJS() ?? {}, body };
  } catch (error) {
    if (!(error instanceof ReferenceError)) throw error;
    const alias = Math.max(0, text.slice(at.start, at.end).search(/[\s[,]\*/));
    throw new FrontmatterError(path, lineAt(text, at.start + alias + 1), "a value that starts with `*` needs quotes");
  }
}

/**
 * A file's fields, under Kevin's names for them, and its body. If the frontmatter is broken, `problem` says how. The
 * body is then the whole text, and Kevin's own fields are read line by line, so that outside text stays marked.
 */
export function parseLeniently(text: string, path: string): Markdown & { problem?: FrontmatterError } {
  const body = text.replace(/\r\n?/g, "\n");
  try {
    const parsed = parseMarkdown(body, path);
    return { fields: OPENING.test(body) ? knownFields(parsed.fields) : looseFields(body).fields, body: parsed.body };
  } catch (problem) {
    if (!(problem instanceof FrontmatterError)) throw problem;
    const head = body.trimStart().split(/\n---/, 1)[0]!;
    const lines = [...withoutPrivate(head).matchAll(/^(\w[\w -]{0,63}):(.*)/gm)].filter(([, key]) => fieldName(key!))
      .map(([, key, value]) => [key, value!.trim().replace(/^(["'])(.*)\1$/, "$2")]);
    const isMarked = /^[ \t]*["']?untrusted["']?[ \t]*:(?![ \t]*["']?(?:false|no)\b)/im.test(head);
    const fields = OPENING.test(body) ? knownFields(Object.fromEntries(lines)) : looseFields(body).fields;
    return { fields: { ...fields, untrusted: isMarked || isUntrusted(fields) }, body, problem };
  }
}

/** Formats one field. Each string takes one line, so that it cannot close the frontmatter or absorb a comment. */
function field(key: string, value: unknown, block: boolean): string {
  if (!block && [value].flat().every((item) => typeof item === "string")) {
    const line = `${key}: ${Array.isArray(value) ? `[${value.join(", ")}]` : value}\n`;
    if (JSON.stringify(flatFields(line)) === JSON.stringify({ [key]: value })) return line;
  }
  const isPlain = !/\\[^"\\]|[^\P{C}\p{Cf}]|[\u2028\u2029\uFEFF]/u.test(JSON.stringify(value));
  const quoting = isPlain ? {} : { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" } as const;
  const options = {
    lineWidth: 0,
    doubleQuotedAsJSON: true,
    blockQuote: false,
    aliasDuplicateObjects: false,
    ...quoting,
  };
  if (block || !Array.isArray(value)) return stringify({ [key]: value }, options);
  return `${key}: ${stringify(value, { ...options, collectionStyle: "flow", flowCollectionPadding: false })}`;
}

/** A new file's text. Fields that are `undefined` are left out. */
export function formatMarkdown({ fields, body }: Markdown): string {
  const lines = Object.entries(fields).filter(([, value]) => value !== undefined);
  return `---\n${lines.map(([key, value]) => field(key, value, false)).join("")}---\n${body}`;
}

/** Where a key starts and its value ends in the YAML, and whether that value is a list of `- item` lines. */
function fieldSpan(text: string, at: Offsets, key: string, path: string): [number, number, boolean] | undefined {
  const yaml = text.slice(at.start, at.end);
  if (flatFields(yaml)) {
    const start = `\n${yaml}`.indexOf(`\n${key}:`);
    return start < 0 ? undefined : [start, yaml.indexOf("\n", start), false];
  }
  const { contents } = parseYaml(text, at, path);
  const pair = (isMap(contents) ? contents.items : []).find((pair) =>
    isScalar(pair.key) && String(pair.key.value) === key
  );
  if (!pair || !isNode(pair.key)) return undefined;
  return [
    pair.key.range![0],
    (isNode(pair.value) ? pair.value : pair.key).range![1],
    isSeq(pair.value) && !pair.value.flow,
  ];
}

function withField(text: string, key: string, value: unknown, path: string): string {
  const at = bounds(text, path)!;
  const eol = text[at.start - 2] === "\r" ? "\r\n" : "\n";
  const span = fieldSpan(text, at, key, path);
  const indent = /^( *)[^\s#]/m.exec(text.slice(at.start, at.end))?.[1] ?? "";
  const lines = value === undefined ? [] : field(key, value, span?.[2] ?? false).split("\n").slice(0, -1);
  const whole = lines.map((line) => indent + line + eol).join("");
  if (!span) return text.slice(0, at.end) + whole + text.slice(at.end);
  const [from, valueEnd] = [at.start + span[0], at.start + span[1]];
  const to = from + text.slice(from, valueEnd).replace(/[ \t\r\n]+$/, "").length;
  // A comment after the old value is kept, unless the new value spans several lines and would absorb it.
  // After text, a `#` needs a space behind it to stay a comment.
  const rest = isKeywordField(key) ? text.slice(to) : text.slice(to).replace(/^[ \t]+#(?=\S)/, "$& ");
  if (lines.length === 1) return text.slice(0, from) + lines[0] + rest;
  return text.slice(0, text.lastIndexOf("\n", from) + 1) + whole + text.slice(text.indexOf("\n", to) + 1);
}

/**
 * The text with these fields set, or removed where `undefined`. A field that the file has under another of its names is
 * changed under that name. Every other byte stays.
 */
export function withFields(text: string, given: Fields, path: string): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const before = parseMarkdown(text, path).fields;
  const changes = underOwnKeys(before, given);
  if (!bounds(text, path)) text = text.replace(/^\uFEFF?/, `$&---${eol}---${eol}`);
  // With anchors, or with all the fields in one pair of braces, an edit can change other fields. So the result is
  // parsed again and checked.
  try {
    const edited = Object.entries(changes).reduce((text, [key, value]) => withField(text, key, value, path), text);
    if (JSON.stringify(parseMarkdown(edited, path).fields) === JSON.stringify({ ...before, ...changes })) return edited;
  } catch (error) {
    if (!(error instanceof FrontmatterError)) throw error;
  }
  const reason = `${Object.keys(changes).join(", ")} cannot be changed alone; write one plain \`key: value\` a line`;
  throw new FrontmatterError(path, lineAt(text, bounds(text, path)!.start), reason);
}
