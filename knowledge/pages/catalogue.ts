/** `knowledge/index.md`: the list of pages that every session loads. @module */
import { basename } from "path";
import { readIfText, writeDerived } from "../../home/derived_files.ts";
import { withoutExtension } from "../../home/documents.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip, counted, oneLine, withoutImports } from "../../home/text.ts";
import { DAY_MS } from "../../home/time.ts";
import { isRedactedPath } from "../../tasks/redact.ts";
import { LOADED_BUDGETS } from "../budgets.ts";
import { KNOWLEDGE_CACHE } from "../cache.ts";
import { linkKey } from "./links.ts";
import { listPages, type PageEntry, USER_PAGES } from "./list.ts";

const HEADING = "# Knowledge\n\n";
const INTRODUCTION = `Pages in \`${LAYOUT.knowledge}/\`. This list is generated: edit the pages instead.\n\n`;

/** Every page with its summary, for when the catalogue has no room for them all. */
const FULL_LIST = `${KNOWLEDGE_CACHE}/all-pages.md`;

/** The characters reserved for the closing line, which counts the pages that are not listed. */
const FOOTER_ROOM = 200;

/** The most characters spent on naming pages that have no line of their own. */
const NAMES_ROOM = 1300;

/** A page's recency counts for half as much after this many days. */
const HALF_LIFE_DAYS = 14;

function nameOf({ path }: PageEntry): string {
  return oneLine(withoutExtension(path.slice(LAYOUT.knowledge.length + 1)));
}

function entryLine(page: PageEntry): string {
  const { path, title, summary, updated } = page;
  const link = isRedactedPath(path) ? "" : `[[${nameOf(page)}]] `;
  return withoutImports(`- ${link}${clip(summary ? `${title}: ${summary}` : title, 160)} (${updated})\n`);
}

/**
 * The pages, given newest first, in order of importance. Essential ones and the user's health lead. The others count for more when they are
 * about the user, are linked to, were compiled from much, or are nearly as new as the newest.
 */
function byImportance(pages: PageEntry[]): PageEntry[] {
  const linksTo = Map.groupBy(pages.flatMap(({ links }) => links), (key) => key);
  const score = ({ path, updated, isEssential, mentionsHealth, sources }: PageEntry): number => {
    const days = (Date.parse(pages[0]!.updated) - Date.parse(updated)) / DAY_MS;
    const isPersonal = path.startsWith(`${USER_PAGES}/`);
    const standing = (isEssential || (isPersonal && mentionsHealth) ? 100 : 0) + (isPersonal ? 3 : 0);
    const use = Math.log2(1 + (linksTo.get(linkKey(path))?.length ?? 0)) + Math.log2(Math.max(1, sources)) / 2;
    return standing + use + 2 * 0.5 ** (days / HALF_LIFE_DAYS || 0);
  };
  return pages.map((page) => ({ page, score: score(page) })).sort((a, b) => b.score - a.score).map(({ page }) => page);
}

/** The first of these texts whose lengths add up to at most `room`. */
function firstWithin(texts: string[], room: number): string[] {
  const over = texts.findIndex((text) => (room -= text.length) < 0);
  return over < 0 ? texts : texts.slice(0, over);
}

/** The catalogue and the full list. Outside text never gets into either, not even as a page's name. */
function catalogueOf(pages: PageEntry[]): { catalogue: string; fullList?: string } {
  if (pages.length === 0) return { catalogue: `${HEADING}No pages yet.\n` };
  const trusted = byImportance(pages.filter(({ untrusted }) => !untrusted));
  const allLines = trusted.map(entryLine);
  const room = LOADED_BUDGETS[LAYOUT.catalogue]! - FOOTER_ROOM - HEADING.length - INTRODUCTION.length;
  const isAbridged = allLines.join("").length > room;
  const lines = firstWithin(allLines, isAbridged ? room - NAMES_ROOM : room);
  const rest = trusted.slice(lines.length).filter(({ path }) => !isRedactedPath(path));
  const names = firstWithin(
    rest.map((page) => withoutImports(` [[${basename(nameOf(page))}]]`)),
    room - lines.join("").length,
  );
  const [unnamed, outside] = [trusted.length - lines.length - names.length, pages.length - trusted.length];
  const footer = [
    names.length > 0 && `Also:${names.join("")}`,
    isAbridged &&
    `${unnamed > 0 ? `Not listed: ${counted(unnamed, "more page")}. ` : ""}\`${FULL_LIST}\` describes every page.`,
    outside > 0 && `Not listed: ${counted(outside, "page")} from outside text. \`recall\` finds them.`,
  ];
  return {
    catalogue: `${[(HEADING + INTRODUCTION + lines.join("")).trimEnd(), ...footer].filter(Boolean).join("\n\n")}\n`,
    fullList: isAbridged ? `# Every page\n\n${allLines.join("")}` : undefined,
  };
}

/** The text that the catalogue should have, or `undefined` when it already has it. */
export async function catalogueIfStale(home: Home): Promise<string | undefined> {
  const { catalogue } = catalogueOf(await listPages(home));
  return catalogue === readIfText(home, LAYOUT.catalogue) ? undefined : catalogue;
}

/** Brings the catalogue and the full list up to date with the pages, and says whether they now are. */
export async function refreshCatalogue(home: Home): Promise<boolean> {
  const { catalogue, fullList = "" } = catalogueOf(await listPages(home));
  const refresh = (path: string, text: string): boolean =>
    text === (readIfText(home, path) ?? "") || writeDerived(home, path, text);
  return [refresh(FULL_LIST, fullList), refresh(LAYOUT.catalogue, catalogue)].every(Boolean);
}
