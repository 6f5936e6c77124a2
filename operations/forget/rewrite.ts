/** Takes text out of one file without breaking its format. Every byte outside a match stays. @module */
import { isPair, isScalar, parseDocument, Scalar, visit } from "yaml";
import { bodyStart, FrontmatterError } from "../../home/frontmatter.ts";
import { replaceSpans, type Span } from "../../home/redaction/span.ts";
import { unescaped } from "./escapes.ts";
import type { Finder } from "./finder.ts";

/** What to take out, and what to put in its place. */
export interface Removal {
  find: Finder;
  placeholder: string;
}

/**
 * These fields hold dates or values that Kevin defines, and editing those would break the file. A value of several words
 * is the user's own.
 */
const STRUCTURAL_FIELDS = ["created", "updated", "untrusted", "status", "priority", "id"];

/** A string, which a crash may have left unclosed, a number, or a comment. */
const JSON_TOKEN = /"([^"\\\n]*(?:\\.[^"\\\n]*)*)("(?=(\s*:)?))?|(-?\d[\d.eE+-]*)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** Edits text that has no format to keep. */
export function editPlain(text: string, { find, placeholder }: Removal): string {
  return replaceSpans(text, find(text), placeholder);
}

/** Edits the inside of a double-quoted string. It matches what the escapes stand for, and never splits one. */
function editEscaped(source: string, { find, placeholder }: Removal): string {
  const spans = find(unescaped(source));
  if (spans.length === 0) return source;
  const starts = [...source.matchAll(/\\u[\da-fA-F]{4}|\\?[^]/g)].map(({ index }) => index).concat(source.length);
  return replaceSpans(source, spans.map(([start, end]): Span => [starts[start]!, starts[end]!]), placeholder);
}

/** Edits JSON or JSON Lines. A number that matches becomes a string. Kevin's own files `keepKeys`, since it reads by them. */
export function editJson(text: string, removal: Removal, keepKeys: boolean): string {
  return text.replace(JSON_TOKEN, (token, inside, quote = "", colon, number) => {
    if (inside !== undefined) return colon && keepKeys ? token : `"${editEscaped(inside, removal)}${quote}`;
    const edited = editPlain(token, removal);
    return number && edited !== token ? `"${edited}"` : edited;
  });
}

/** Edits a compile record's `skipped` reason, which is its only free text. */
export function editCompileRecord(text: string, removal: Removal): string {
  return text.replace(/(?<="skipped":)"(?:[^"\\]|\\.)*"/, (reason) => editJson(reason, removal, true));
}

function editScalar(source: string, { type }: Scalar, isInBrackets: boolean, removal: Removal): string {
  if (type === Scalar.QUOTE_DOUBLE) return `"${editEscaped(source.slice(1), removal)}`;
  if (type === Scalar.QUOTE_SINGLE) {
    // Inside single quotes an apostrophe is doubled. Folding passes over the backslash that stands in for the first.
    const inside = source.slice(1, -1);
    return source[0] + replaceSpans(inside, removal.find(inside.replaceAll("''", "\\'")), removal.placeholder) +
      source.slice(-1);
  }
  const edited = editPlain(source, removal);
  // YAML would read an unquoted placeholder as a list.
  const needsQuotes = type === Scalar.PLAIN && edited !== source && (isInBrackets || edited.startsWith("["));
  return needsQuotes ? `"${edited.replace(/["\\]/g, "\\$&")}"` : edited;
}

function editYaml(yaml: string, removal: Removal): string {
  let [result, done] = ["", 0];
  visit(parseDocument(yaml, { uniqueKeys: false, logLevel: "silent" }), {
    Scalar(role, scalar, ancestors): void {
      const [start, end] = scalar.range!;
      const source = yaml.slice(start, end);
      const [field, ...inner] = ancestors.filter(isPair);
      const name = isScalar(field?.key) ? String(field.key.value) : "";
      const isStructural = (role === "key" && inner.length === 0) ||
        (STRUCTURAL_FIELDS.includes(name) && !/[a-z] \D/i.test(source)) ||
        (name === "sources" && String(scalar.value).startsWith("knowledge/"));
      const isInBrackets = ancestors.some((node) => "flow" in node && node.flow);
      result += editPlain(yaml.slice(done, start), removal) +
        (isStructural ? source : editScalar(source, scalar, isInBrackets, removal));
      done = end;
    },
  });
  return result + editPlain(yaml.slice(done), removal);
}

/** Edits a markdown file's body, and its frontmatter's values and comments. */
export function editMarkdown(text: string, removal: Removal): string {
  try {
    const start = bodyStart(text);
    const [, opening = "", yaml = "", closing = ""] =
      /^(\s*---.*\r?\n)([^]*\n)?(.+\r?\n?)$/.exec(text.slice(0, start)) ?? [];
    return opening + editYaml(yaml, removal) + closing +
      editPlain(text.slice((opening + yaml + closing).length), removal);
  } catch (error) {
    if (error instanceof FrontmatterError) return editPlain(text, removal);
    throw error;
  }
}
