/** `knowledge/index.md`: the list of pages that every session loads. @module */
import { readIfText, writeDerived } from "../../home/derived_files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, counted, oneLine, withoutImports } from "../../home/text.ts";
import { LOADED_BUDGETS } from "../budgets.ts";
import { listPages, type PageEntry, USER_PAGES } from "./list.ts";

const HEADING = "# Knowledge\n\n";
const INTRODUCTION = `Pages in \`${LAYOUT.knowledge}/\`. This list is generated: edit the pages instead.\n\n`;

/** Room for the lines that say what is left out. */
const RESERVE = 200;

/** Pages about the user come first, in at most this many lines. */
const USER_LINES = 12;

function entryLine({ path, title, summary, updated }: PageEntry): string {
  const name = oneLine(path.slice(LAYOUT.knowledge.length + 1, -".md".length));
  return withoutImports(`- [[${name}]] ${clip(summary ? `${title}: ${summary}` : title, 160)} (${updated})\n`);
}

/** The catalogue of these pages, newest first. Outside text never gets into it, not even as a page's name. */
function catalogueOf(pages: PageEntry[]): string {
  if (pages.length === 0) return `${HEADING}No pages yet.\n`;
  const trusted = pages.filter(({ untrusted }) => !untrusted);
  const aboutUser = trusted.filter(({ path }) => path.startsWith(`${USER_PAGES}/`)).slice(0, USER_LINES);
  let text = HEADING + INTRODUCTION;
  let older = trusted.length;
  for (const page of new Set([...aboutUser, ...trusted])) {
    const line = entryLine(page);
    if (text.length + line.length > LOADED_BUDGETS[LAYOUT.catalogue]! - RESERVE) break;
    text += line;
    older--;
  }
  const outside = pages.length - trusted.length;
  const unlisted = [older && counted(older, "older page"), outside && `${counted(outside, "page")} from outside text`]
    .filter(Boolean).join(" and ");
  return unlisted ? `${text.trimEnd()}\n\nNot listed: ${unlisted}. \`recall\` finds them.\n` : text;
}

/** What the catalogue should say, if it says something else. */
export async function catalogueUpdate(home: Home): Promise<string | undefined> {
  const wanted = catalogueOf(await listPages(home));
  return wanted === readIfText(home, LAYOUT.catalogue) ? undefined : wanted;
}

/** Brings the catalogue up to date with the pages. */
export async function refreshCatalogue(home: Home): Promise<void> {
  const text = await catalogueUpdate(home);
  if (text !== undefined) writeDerived(home, LAYOUT.catalogue, text);
}
