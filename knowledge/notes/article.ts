/** Reduces a web page to its article, as markdown. @module */
import { Readability } from "@mozilla/readability";
import { parseHTML } from "linkedom";
// @ts-types="@types/turndown"
import Turndown from "turndown";
import { KevinError } from "../../home/error.ts";

/**
 * Readability's running time grows faster than a page's size and depth. The longest real articles reach a third of
 * these limits.
 */
const MAX_ELEMENTS = 100_000;
const MAX_DEPTH = 200;

// The libraries' types name the browser's DOM, which Deno's do not have.
// deno-lint-ignore no-explicit-any
type Dom = any;

function checkSize(document: Dom): void {
  let count = 0;
  for (let level: Dom[] = [...document.children], depth = 0; level.length > 0; depth++) {
    if ((count += level.length) > MAX_ELEMENTS || depth > MAX_DEPTH) {
      throw new KevinError(`it has over ${MAX_ELEMENTS} elements, or nests them over ${MAX_DEPTH} deep`);
    }
    level = level.flatMap((element) => [...element.children]);
  }
}

/**
 * A page's title and article. Links are made absolute against `url`. Images are replaced by their alt text, so that
 * opening the note loads nothing from the network.
 */
export function articleOf(html: string, url?: string): { title?: string; text: string } {
  // linkedom does not supply the elements that HTML lets a page leave out.
  const { document }: Dom = parseHTML(
    /<body[\s>]/i.test(html) && /<html[\s>]/i.test(html)
      ? html
      : `<html><body>${html.replace(/<!doctype[^>]*>/i, "")}</body></html>`,
  );
  checkSize(document);
  const article = new Readability<Dom>(document, { serializer: (node: Dom) => node, keepClasses: true }).parse();
  if (!article?.content) return { text: "" };
  for (const link of article.content.querySelectorAll("a[href]")) {
    link.setAttribute("href", URL.parse(link.getAttribute("href"), url)?.href ?? "");
  }
  const turndown = new Turndown({ headingStyle: "atx", codeBlockStyle: "fenced", bulletListMarker: "-" })
    .addRule("image", { filter: "img", replacement: (_, image: Dom) => image.getAttribute("alt") ?? "" })
    .addRule("row", { filter: "tr", replacement: (cells) => `\n${cells.trim()} |\n` })
    .addRule("cell", { filter: ["td", "th"], replacement: (cell) => `| ${cell.trim()} ` });
  return { title: article.title || undefined, text: turndown.turndown(article.content) };
}
