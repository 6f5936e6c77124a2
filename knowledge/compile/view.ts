/** A page as the model is shown it and edits it: no sources, no replaced lines. @module */
import { formatMarkdown } from "../../home/frontmatter.ts";
import type { Page } from "../pages/page.ts";

/** The text that `edits` apply to. */
export function pageView({ fields: { title, summary }, body }: Page): string {
  const text = `${body.replaceAll("\u200B@", "@")}\n`;
  return title === undefined && summary === undefined
    ? text
    : formatMarkdown({ fields: { title, summary }, body: `\n${text}` });
}
