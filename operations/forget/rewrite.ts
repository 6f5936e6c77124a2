/** Takes text out of one file without breaking its format. @module */
import { FrontmatterError, parseMarkdown, withFields } from "../../home/frontmatter.ts";
import { mendMerged } from "../../knowledge/pages/merge_repair.ts";

/** A change to a piece of text. */
export type Edit = (text: string) => string;

/** Fields that are paths, dates or Kevin's own words. No one's text is in them, and changing them would break the file. */
const STRUCTURAL = ["sources", "created", "updated", "untrusted", "status", "priority", "id"];

function editStrings(value: unknown, edit: Edit): unknown {
  if (typeof value === "string") return edit(value);
  if (typeof value === "number") return edit(String(value)) === String(value) ? value : edit(String(value));
  if (Array.isArray(value)) return value.map((item) => editStrings(item, edit));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, editStrings(item, edit)]));
}

/** Markdown with its body, its frontmatter's values and its comments edited. A bare `[forgotten]` is not a YAML string. */
export function editMarkdown(source: string, path: string, edit: Edit): string {
  try {
    const text = mendMerged(source);
    const { fields, body } = parseMarkdown(text, path);
    const lines = text.split("\n");
    const head = lines.slice(0, lines.length - body.split("\n").length).map((line) => `${line}\n`).join("");
    if (body === "" && head !== text) return editMarkdown(`${text}\n`, path, edit).slice(0, -1);
    const changes = Object.entries(fields).flatMap(([key, value]) => {
      const isOwn = STRUCTURAL.includes(key) && (key !== "sources" || /^\["knowledge\//.test(JSON.stringify(value)));
      const edited = isOwn ? value : editStrings(value, edit);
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

function editValue(json: string, edit: Edit): string | undefined {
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

/** One JSON value, or one a line, with its values edited. A line that a crash cut short is edited as plain text. */
export function editJson(text: string, edit: Edit): string {
  return editValue(text, edit) ?? text.split("\n").map((line) => editValue(line, edit) ?? edit(line)).join("\n");
}

/** A compile record with its one piece of free text edited. */
export function editRecord(text: string, edit: Edit): string {
  return text.replace(/(?<="skipped":)"(?:[^"\\]|\\.)*"/, (reason) => editJson(reason, edit));
}
