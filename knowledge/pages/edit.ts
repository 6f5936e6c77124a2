/** The user's own correction of a page. It is checked as a compile's change is, and keeps the lines that it replaces. @module */
import { KevinError, UsageError } from "../../home/error.ts";
import { requireVersion } from "../../home/file_version.ts";
import { readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { now } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { clip, oneLine, withoutImports } from "../../home/text.ts";
import { checkText, memoryHistoryChanges } from "../compile/page_plan.ts";
import { transact, withKnowledgeLock } from "../transaction.ts";
import { refreshCatalogue } from "./catalogue.ts";
import { linkableFiles, linkResolver } from "./links.ts";
import { isPagePath, MEMORY_HISTORY, pagePaths } from "./list.ts";
import { parsePage, replacedFacts, rewritePage, withReplaced } from "./page.ts";

/** A correction. It gives the whole `text`, or replaces `old` with `new`, or changes only the title or summary. */
export interface PageEdit {
  text?: string;
  old?: string;
  new?: string;
  title?: string;
  summary?: string;
}

/** What a correction did. */
export interface EditedPage {
  path: string;
  /** How many lines went to the page's history. */
  replaced: number;
}

/** Whether the file at a path is a page, or the memory index. */
export function isEditablePage(path: string): boolean {
  return isPagePath(path) &&
    path !== LAYOUT.catalogue && path !== MEMORY_HISTORY;
}

function findPage(home: Home, name: string): string {
  const paths = [LAYOUT.memory, ...pagePaths(home)];
  const found = paths.includes(name) ? [name] : linkResolver(paths)(name, "");
  if (found.length === 1) return found[0]!;
  const reason = found.length > 1 ? `${found.length} pages are named` : "No page is named";
  throw new UsageError(`${reason} "${clip(name, 200)}". Give its path, such as knowledge/concepts/basil.md.`);
}

async function editedBody(body: string, edit: PageEdit, redact: Redact): Promise<string> {
  const shown = await redact(body);
  if (edit.text !== undefined) {
    if (edit.old !== undefined) throw new UsageError("Give either the whole text, or a phrase to replace.");
    if (shown !== body) {
      throw new KevinError("Part of that page is redacted, and a new text would lose it. Replace a phrase instead.");
    }
    return (await redact(edit.text)).replace(/\r\n?/g, "\n").replace(/^\s*\n/, "").trimEnd();
  }
  if (!edit.old && edit.new !== undefined) throw new UsageError("Give the phrase to replace as well.");
  if (!edit.old) return body;
  // Counting in the redacted text keeps a guess at a secret from being confirmed.
  const count = shown.includes(edit.old) ? body.split(edit.old).length - 1 : 0;
  if (count !== 1) {
    throw new UsageError(`The phrase to replace must be in the page once, and it is there ${count} times.`);
  }
  return body.split(edit.old).join(await redact(edit.new ?? ""));
}

/** A body whose first line follows a change of title, if that line was the title. */
function withHeading(body: string, before: unknown, after: string | undefined): string {
  const [first, ...rest] = body.split("\n");
  return after && first === `# ${before}` ? [`# ${after}`, ...rest].join("\n") : body;
}

/** Corrects the page with this path or name. With `version`, it refuses if the file has changed since that. */
export async function editPage(home: Home, name: string, edit: PageEdit, version?: string): Promise<EditedPage> {
  if (Object.values(edit).every((value) => value === undefined)) {
    throw new UsageError("Give at least one thing to change.");
  }
  const redact = await loadRedactor(home, "store");
  return await withKnowledgeLock(home, async () => {
    const path = findPage(home, name);
    const before = readText(home, path) ?? "";
    requireVersion(before, version);
    const current = parsePage(before.replaceAll("\r\n", "\n"), path);
    const [isIndex, day] = [path === LAYOUT.memory, now(home).toPlainDate().toString()];
    const edited = await editedBody(current.body, edit, redact);
    const fields: Record<string, string> = isIndex ? {} : { updated: day };
    for (const key of ["title", "summary"] as const) {
      if (edit[key] !== undefined) fields[key] = oneLine(await redact(edit[key]));
    }
    if (isIndex && Object.keys(fields).length > 0) throw new UsageError("The memory index has no title or summary.");
    const body = isIndex ? withoutImports(edited) : withHeading(edited, current.fields.title, fields.title);
    try {
      checkText({ resolve: linkResolver(linkableFiles(home)) }, path, { fields, body }, current);
    } catch (error) {
      throw error instanceof KevinError ? new UsageError(`Cannot save the page: ${error.message}.`) : error;
    }
    const replaced = replacedFacts(await redact(current.body), await redact(body));
    const history = isIndex ? current.history : withReplaced(current.history, replaced, day);
    const after = rewritePage(before, path, { fields, body, history });
    transact(home, [{ path, before, after }, ...isIndex ? memoryHistoryChanges(home, replaced, day) : []]);
    await refreshCatalogue(home);
    return { path: await redact(path), replaced: replaced.length };
  });
}
