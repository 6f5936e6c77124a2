/** Works out what a page will say, from the model's `content` or `edits`. @module */
import { KevinError } from "../../home/error.ts";
import { FrontmatterError } from "../../home/frontmatter.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { pageView, type ParsedPage, parsePage, textField } from "../pages/page.ts";

/** Only Kevin sets these fields. The model's values for them are ignored. */
const MANAGED_FIELDS = ["sources", "updated", "untrusted"];

/** A change to one page, as `compile_write` takes it. */
export interface PageChange {
  path: string;
  content?: string;
  edits?: { old: string; new: string }[];
  /** The page's summary, which a change that replaces a fact must renew or repeat. */
  summary?: string;
  /** The numbers of the item's sources that the change draws on. The default is all of them. */
  sources?: number[];
}

function applyEdit(text: string, { old, new: replacement }: { old: string; new: string }): string {
  if (old === "") return `${text.trimEnd()}\n${replacement.startsWith("#") ? "\n" : ""}${replacement}\n`;
  const [before, ...after] = text.split(old);
  if (after.length === 1) return before + replacement + after[0];
  throw new KevinError(
    `\`old\` must be in the page once, and "${clip(oneLine(old), 60)}" is there ${after.length} times. ` +
      "Read the page and copy the text",
  );
}

function parseModelPage(text: string, path: string): ParsedPage {
  try {
    return parsePage(text, path);
  } catch (error) {
    if (!(error instanceof FrontmatterError)) throw error;
    throw new KevinError(`line ${error.line} of the frontmatter is not valid (${error.reason}). Put values in quotes`);
  }
}

async function redactedFields(fields: ParsedPage["fields"], redact: Redact): Promise<ParsedPage["fields"]> {
  const result: ParsedPage["fields"] = {};
  for (const [key, value] of Object.entries(fields)) {
    if (MANAGED_FIELDS.includes(key)) continue;
    const line = `${key}: ${JSON.stringify(value)}`;
    if (key === "title" || key === "summary") result[key] = oneLine(await redact(textField(value)));
    else if (await redact(line) === line) result[key] = value;
    else throw new KevinError("its frontmatter holds a secret. Leave that field out");
  }
  return result;
}

/** The redacted fields and body that a change gives a page. */
export async function changedPage(
  { path, content, edits, summary }: PageChange,
  current: ParsedPage | undefined,
  redact: Redact,
): Promise<Omit<ParsedPage, "history">> {
  if (summary && current && content === undefined) edits ??= [];
  if ((content === undefined) === (edits === undefined)) throw new KevinError("give either `content` or `edits`");
  if (!current && edits) throw new KevinError("there is no such page to edit. Give `content` to make it");
  let text = current ? pageView(current) : "";
  // The model saw the page redacted. Text that was hidden from it must survive the change, so only edits are allowed,
  // and only their new text is redacted.
  const hasRedactedText = await redact(text) !== text;
  if (hasRedactedText && !edits) throw new KevinError("part of it was withheld from you, so change it with `edits`");
  for (const edit of edits ?? []) {
    text = applyEdit(text, hasRedactedText ? { ...edit, new: await redact(edit.new) } : edit);
  }
  const { fields, body } = parseModelPage(content ?? text, path);
  return {
    fields: await redactedFields({ ...fields, ...summary && { summary } }, redact),
    body: hasRedactedText ? body : await redact(body),
  };
}
