/** `knowledge/index.md`: the list of pages that every session loads. @module */
import { readIfText, writeDerived } from "../../home/derived_files.ts";
import { withoutExtension } from "../../home/documents.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, counted, oneLine, withoutImports } from "../../home/text.ts";
import { isRedactedPath } from "../../tasks/redact.ts";
import { LOADED_BUDGETS } from "../budgets.ts";
import { listPages, type PageEntry, USER_PAGES } from "./list.ts";

const HEADING = "# Knowledge\n\n";
const INTRODUCTION = `Pages in \`${LAYOUT.knowledge}/\`. This list is generated: edit the pages instead.\n\n`;

/** The characters reserved for the closing line, which counts the pages that are not listed. */
const FOOTER_ROOM = 200;

/** Pages about the user come first, in at most this many lines. */
const MAX_USER_LINES = 12;

function entryLine({ path, title, summary, updated }: PageEntry): string {
  const name = oneLine(withoutExtension(path.slice(LAYOUT.knowledge.length + 1)));
  const link = isRedactedPath(path) ? "" : `[[${name}]] `;
  return withoutImports(`- ${link}${clip(summary ? `${title}: ${summary}` : title, 160)} (${updated})\n`);
}

/** The catalogue of these pages, newest first. Outside text never gets into it, not even as a page's name. */
function catalogueOf(pages: PageEntry[]): string {
  if (pages.length === 0) return `${HEADING}No pages yet.\n`;
  const trusted = pages.filter(({ untrusted }) => !untrusted);
  const aboutUser = trusted.filter(({ path }) => path.startsWith(`${USER_PAGES}/`)).slice(0, MAX_USER_LINES);
  let text = HEADING + INTRODUCTION;
  let older = trusted.length;
  for (const page of new Set([...aboutUser, ...trusted])) {
    const line = entryLine(page);
    if (text.length + line.length > LOADED_BUDGETS[LAYOUT.catalogue]! - FOOTER_ROOM) break;
    text += line;
    older--;
  }
  const outside = pages.length - trusted.length;
  const unlisted = [older && counted(older, "older page"), outside && `${counted(outside, "page")} from outside text`]
    .filter(Boolean).join(" and ");
  return unlisted ? `${text.trimEnd()}\n\nNot listed: ${unlisted}. \`recall\` finds them.\n` : text;
}

/** The text that the catalogue should have, or `undefined` when it already has it. */
export async function catalogueIfStale(home: Home): Promise<string | undefined> {
  const wanted = catalogueOf(await listPages(home));
  return wanted === readIfText(home, LAYOUT.catalogue) ? undefined : wanted;
}

/** Brings the catalogue up to date with the pages, and says whether it now is. */
export async function refreshCatalogue(home: Home): Promise<boolean> {
  const text = await catalogueIfStale(home);
  return text === undefined || writeDerived(home, LAYOUT.catalogue, text);
}
