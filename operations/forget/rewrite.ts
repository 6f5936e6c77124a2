/** Takes text out of one file without breaking its format. @module */
import { FrontmatterError, parseMarkdown, withFields } from "../../home/frontmatter.ts";
import { repairMergedPage } from "../../knowledge/pages/merge_repair.ts";

/** A change to a piece of text. */
export type TextEdit = (text: string) => string;

/**
 * These fields hold paths, dates or values that Kevin defines. They contain no user text, and editing them would break
 * the file.
 */
const STRUCTURAL_FIELDS = ["sources", "created", "updated", "untrusted", "status", "priority", "id"];

function editStrings(value: unknown, edit: TextEdit): unknown {
  if (typeof value === "string") return edit(value);
  if (typeof value === "number") return edit(String(value)) === String(value) ? value : edit(String(value));
  if (Array.isArray(value)) return value.map((item) => editStrings(item, edit));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, editStrings(item, edit)]));
}

/**
 * Applies an edit to a markdown file's body, frontmatter values and frontmatter comments. Values are edited after
 * parsing, because YAML would read an unquoted `[forgotten]` as a list.
 */
export function editMarkdown(source: string, path: string, edit: TextEdit): string {
  try {
    const text = repairMergedPage(source);
    const { fields, body } = parseMarkdown(text, path);
    const lines = text.split("\n");
    const head = lines.slice(0, lines.length - body.split("\n").length).map((line) => `${line}\n`).join("");
    if (body === "" && head !== text) return editMarkdown(`${text}\n`, path, edit).slice(0, -1);
    const changes = Object.entries(fields).flatMap(([key, value]) => {
      const isStructural = STRUCTURAL_FIELDS.includes(key) &&
        (key !== "sources" || /^\["knowledge\//.test(JSON.stringify(value)));
      const edited = isStructural ? value : editStrings(value, edit);
      return JSON.stringify(edited) === JSON.stringify(value) ? [] : [[key, edited]];
    });
    const newHead = changes.length > 0 ? withFields(head, Object.fromEntries(changes), path) : head;
    const result = newHead.replace(/(?<=^|\s)#.*/g, edit) + edit(text.slice(head.length));
    return result === text ? source : result;
  } catch (error) {
    if (error instanceof FrontmatterError) return edit(source);
    throw error;
  }
}

function editIfJson(json: string, edit: TextEdit): string | undefined {
  try {
    const before = JSON.parse(json);
    const after = editStrings(before, edit);
    if (JSON.stringify(after) === JSON.stringify(before)) return json;
    return JSON.stringify(after, null, /\n([ \t]+)/.exec(json)?.[1]) + (json.endsWith("\n") ? "\n" : "");
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/**
 * Applies an edit to the values in a JSON or JSON Lines text. A line that a crash truncated is edited as plain text.
 */
export function editJsonValues(text: string, edit: TextEdit): string {
  return editIfJson(text, edit) ?? text.split("\n").map((line) => editIfJson(line, edit) ?? edit(line)).join("\n");
}

/** Applies an edit to a compile record's `skipped` reason, which is its only free text. */
export function editCompileRecord(text: string, edit: TextEdit): string {
  return text.replace(/(?<="skipped":)"(?:[^"\\]|\\.)*"/, (reason) => editJsonValues(reason, edit));
}
