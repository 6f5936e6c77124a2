/** Renders stored markdown. HTML in it stays text, and it loads nothing: an image becomes a link. @module */
import { raw } from "hono/html";
import MarkdownIt, { type Env, type StateCore, type StateInline } from "markdown-it";
import { linkTarget } from "../library/links.ts";
import { titleOf } from "../library/item.ts";
import { type JSX, type Site, useSite } from "./site.ts";

/** What a text is rendered with. */
interface Surroundings extends Env {
  site: Site;
  /** The file that the text is in, from which its links are resolved. */
  from: string;
  /** The control for the checklist item on a line, counted from 0, if it can be ticked. */
  tick?(line: number, label: string, isDone: boolean): JSX.Element | undefined;
}

const WIKILINK = /!?\[\[([^[\]\n]{1,500})\]\]/y;
const markdown = MarkdownIt({ linkify: true, breaks: true });
const { escapeHtml } = markdown.utils;
// Otherwise `notes.md` would be taken for a web address.
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** The opening tag of a link. One that leads nowhere has no `href`. */
function openLink(url: string, { site, from }: Surroundings): string {
  if (/^(?:https?:\/\/|mailto:)/i.test(url)) {
    return `<a class="outside" href="${escapeHtml(url)}" target="_blank" rel="noopener noreferrer">`;
  }
  const item = linkTarget(site.library, markdown.utils.lib.mdurl.decode(url.split("#")[0]!), from);
  const href = item && site.href(item.address);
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
rules.image = (tokens, at, _, env) =>
  `${openLink(`${tokens[at]!.attrGet("src")}`, env as Surroundings)}[Image${
    tokens[at]!.content && `: ${escapeHtml(tokens[at]!.content)}`
  }]</a>`;
rules.wikilink = (tokens, at, _, env) => {
  const { site, from } = env as Surroundings;
  const [name, label] = tokens[at]!.content.split(/\\?\|/);
  const item = linkTarget(site.library, name!.split("#")[0]!.trim(), from);
  const href = item && site.href(item.address);
  const text = label ?? ((item?.kind === "page" || item?.kind === "lesson") && !item.untrusted ? titleOf(item) : name);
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
  return <div class="prose" dir="auto">{raw(markdown.render(text, { site: useSite(), ...rest }))}</div>;
}

/** A body without the heading at its start, if that only repeats the title. Its lines keep their numbers. */
export function withoutTitle(body: string, title: string): string {
  return body.replace(/^(\s*)# +(.+)/, (whole, lead, heading) => heading.trim() === title ? lead : whole);
}
