/** Works out what a page will say, from the model's `content` or `edits`. @module */
import { KevinError } from "../../home/error.ts";
import { FrontmatterError } from "../../home/frontmatter.ts";
import { type Page, parsePage, textField } from "../pages/page.ts";
import type { Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine } from "../../home/text.ts";
import { pageView } from "./view.ts";

/** Fields that only Kevin sets. The model's values for them are passed over. */
const KEVINS_FIELDS = ["sources", "updated", "untrusted"];

/** A change to one page, as `compile_write` takes it. */
export interface PageChange {
  path: string;
  content?: string;
  edits?: { old: string; new: string }[];
  /** The numbers of the item's sources that it draws on. By default, all. */
  sources?: number[];
}

function edited(text: string, { old, new: replacement }: { old: string; new: string }): string {
  if (old === "") return `${text.trimEnd()}\n${replacement.startsWith("#") ? "\n" : ""}${replacement}\n`;
  const [before, ...after] = text.split(old);
  if (after.length === 1) return before + replacement + after[0];
  throw new KevinError(
    `\`old\` must be in the page once, and "${clip(oneLine(old), 60)}" is there ${after.length} times. ` +
      "Read the page and copy the text",
  );
}

function parsed(text: string, path: string): Page {
  try {
    return parsePage(text, path);
  } catch (error) {
    if (!(error instanceof FrontmatterError)) throw error;
    throw new KevinError(`line ${error.line} of the frontmatter is not valid (${error.reason}). Put values in quotes`);
  }
}

async function redactedFields(fields: Page["fields"], redact: Redact): Promise<Page["fields"]> {
  const result: Page["fields"] = {};
  for (const [key, value] of Object.entries(fields)) {
    if (KEVINS_FIELDS.includes(key)) continue;
    const line = `${key}: ${JSON.stringify(value)}`;
    if (key === "title" || key === "summary") result[key] = oneLine(await redact(textField(value)));
    else if (await redact(line) === line) result[key] = value;
    else throw new KevinError("its frontmatter holds a secret. Leave that field out");
  }
  return result;
}

/** The redacted fields and body that a change gives a page. */
export async function changedPage(
  { path, content, edits }: PageChange,
  current: Page | undefined,
  redact: Redact,
): Promise<Omit<Page, "history">> {
  if ((content === undefined) === (edits === undefined)) throw new KevinError("give either `content` or `edits`");
  if (!current && edits) throw new KevinError("there is no such page to edit. Give `content` to make it");
  let text = current ? pageView(current) : "";
  // What the user wrote in a page by hand, and the model was not shown, must come through a change as it is.
  const withholds = await redact(text) !== text;
  if (withholds && !edits) throw new KevinError("part of it was withheld from you, so change it with `edits`");
  for (const edit of edits ?? []) text = edited(text, withholds ? { ...edit, new: await redact(edit.new) } : edit);
  const { fields, body } = parsed(content ?? text, path);
  return { fields: await redactedFields(fields, redact), body: withholds ? body : await redact(body) };
}
