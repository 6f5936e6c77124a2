/** Renders stored markdown. HTML in it stays text, and it loads nothing: an image becomes a link. @module */
import { raw } from "hono/html";
import MarkdownIt, { type Env, type StateBlock, type StateCore, type StateInline } from "markdown-it";
import { linkTarget, nameAndHeading } from "../library/links.ts";
import { type Item, titleOf } from "../library/item.ts";
import { type JSX, type Site, useSite } from "./site.ts";

/** What a text is rendered with. */
interface Surroundings extends Env {
  site: Site;
  /** The file that the text is in, from which its links are resolved. */
  from: string;
  /** The anchors of the text's headings. */
  anchors: Set<string>;
  /** The control for the checklist item on a line, counted from 0, if it can be ticked. */
  tick?(line: number, label: string, isDone: boolean): JSX.Element | undefined;
}

const WIKILINK = /!?\[\[([^[\]\n]{1,500})\]\]/y;
const markdown = MarkdownIt({ linkify: true, breaks: true });
const { escapeHtml } = markdown.utils;
// Otherwise `notes.md` would be taken for a web address.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** The anchor of a heading. It is the same for the heading's words and for GitHub's spelling of them. */
function anchorOf(heading: string): string {
  return `heading-${encodeURIComponent(heading.normalize().toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, ""))}`;
}

/** What a link to a name and a heading leads to. With no name, the heading is one of this text's. */
function follow(name: string, heading: string, { site, from, anchors }: Surroundings): { item?: Item; href?: string } {
  const item = linkTarget(site.library, name || from, from);
  // Without scripts, the saved page shows no view for an anchor that it lacks.
  const isReachable = item?.path === from ? anchors.has(anchorOf(heading)) : heading && site.isServed;
  return { item, href: item && site.href(item.address, isReachable ? anchorOf(heading) : undefined) };
}

/** The opening tag of a link. One that leads nowhere has no `href`. */
function openLink(url: string, surroundings: Surroundings): string {
  if (/^(?:https?:\/\/|mailto:)/i.test(url)) {
    return `<a class="outside" href="${escapeHtml(url)}" target="_blank" rel="noopener noreferrer">`;
  }
  const [name = "", heading = ""] = url.split("#").map((part) => markdown.utils.lib.mdurl.decode(part, ""));
  const { href } = follow(name, heading, surroundings);
  return href ? `<a href="${escapeHtml(href)}">` : '<a class="dead">';
}

markdown.inline.ruler.before("link", "wikilink", (state: StateInline, isSilent: boolean) => {
  WIKILINK.lastIndex = state.pos;
  const [whole, inner] = WIKILINK.exec(state.src) ?? [];
  if (!whole || state.pos + whole.length > state.posMax) return false;
  if (!isSilent) state.push("wikilink", "", 0).content = inner!;
  state.pos += whole.length;
  return true;
});

/** Keeps a footnote as text. One like `[^1]: Smith (2020)` would be taken for a link's definition, and not shown. */
markdown.block.ruler.before("reference", "footnote", (state: StateBlock, line: number) => {
  const content = state.src.slice(state.bMarks[line]! + state.tShift[line]!, state.eMarks[line]);
  if (!content.startsWith("[^")) return false;
  state.push("paragraph_open", "p", 1);
  Object.assign(state.push("inline", "", 0), { content, children: [] });
  state.push("paragraph_close", "p", -1);
  state.line = line + 1;
  return true;
});

/** Gives the headings of a document their anchors. Those of tasks and sessions only repeat, and get none. */
markdown.core.ruler.push("anchors", ({ tokens, env }: StateCore) => {
  const { site, from, anchors } = env as Surroundings;
  const item = site.library.byPath.get(from);
  if (!item || item.kind === "task" || item.kind === "session") return;
  for (const [at, token] of tokens.entries()) {
    const anchor = token.type === "heading_open" && anchorOf(tokens[at + 1]!.content);
    if (!anchor || anchors.has(anchor)) continue;
    anchors.add(anchor);
    token.attrSet("id", site.anchorId(item.address, anchor));
  }
});

/** Turns `[ ]` at the start of a list item into a box, keeps the view's one `h1`, and aligns cells by class. */
markdown.core.ruler.push("dashboard", ({ tokens, Token }: StateCore) => {
  for (const [at, token] of tokens.entries()) {
    if (token.tag === "h1") token.tag = "h2";
    // The content security policy allows no `style` attribute.
    const alignment = /^t[hd]$/.test(token.tag) && token.attrGet("style");
    if (alignment) token.attrs = [["class", `${alignment}`.replace("text-align:", "")]];
    const first = tokens[at - 2]?.type === "list_item_open" ? token.children?.[0] : undefined;
    const mark = first?.type === "text" && /^\[([ xX/-])\] /.exec(first.content)?.[1];
    if (!mark) continue;
    first.content = first.content.slice(4);
    const meta = { line: token.map?.[0], label: token.content.slice(4), isDone: /x/i.test(mark) };
    token.children!.unshift(Object.assign(new Token("box", "", 0), { meta }));
    tokens[at - 2]!.attrSet("class", meta.isDone ? "item ticked" : "item");
  }
});

const { rules } = markdown.renderer;
rules.link_open = (tokens, at, _, env) => openLink(`${tokens[at]!.attrGet("href")}`, env as Surroundings);
rules.image = (tokens, at, _, env) => {
  const image = tokens[at]!;
  const text = escapeHtml(image.content ? `[Image: ${image.content}]` : "[Image]");
  // A link within a link would hide the outer one, as around a badge.
  const isInLink = tokens[at - 1]?.type === "link_open" || tokens[at + 1]?.type === "link_close";
  return isInLink ? text : `${openLink(`${image.attrGet("src")}`, env as Surroundings)}${text}</a>`;
};
rules.wikilink = (tokens, at, _, env) => {
  const { site, from } = env as Surroundings;
  const [target = "", label] = tokens[at]!.content.split(/\\?\|/).map((part) => part.trim());
  const [name, heading] = nameAndHeading(site.library, target, from);
  const { item, href } = follow(name, heading, env as Surroundings);
  const hasTitle = name && (item?.kind === "page" || item?.kind === "lesson") && !item.untrusted;
  const text = label ?? (hasTitle ? titleOf(item) : target);
  return `${href ? <a href={href}>{text}</a> : <a class="dead">{text}</a>}`;
};
rules.box = (tokens, at, _, env) => {
  const { line, label, isDone } = tokens[at]!.meta as { line: number; label: string; isDone: boolean };
  return `${
    (env as Surroundings).tick?.(line, label, isDone) ??
      <span class={isDone ? "box on" : "box"} role="img" aria-label={isDone ? "Done" : "Not done"} />
  }`;
};
rules.table_open = () => '<div class="table" tabindex="0"><table>';
rules.table_close = () => "</table></div>";

/** Redacted markdown, as formatted text. */
export function Markdown({ text, ...rest }: { text: string } & Pick<Surroundings, "from" | "tick">): JSX.Element {
  return (
    <div class="prose" dir="auto">{raw(markdown.render(text, { site: useSite(), anchors: new Set(), ...rest }))}</div>
  );
}

/** A body without the heading at its start, if that only repeats the title. Its lines keep their numbers. */
export function withoutTitle(body: string, title: string): string {
  return body.replace(/^(\s*)# +(.+)/, (whole, lead, heading) => heading.trim() === title ? lead : whole);
}
