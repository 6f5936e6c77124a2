/// <reference lib="dom" />
/** The saved page's script. It shows the view that the URL names, and searches the text of them all. @module */
import { type Findable, findAmong, plainText, splitAtWords, wordsOf } from "../matching.ts";
import { all, byId, keepPlace, keptPlace, returnTo, showResults, startPage, typed } from "./page.ts";

const ROWS_AT_ONCE = 30;
const SNIPPET = { before: 40, length: 160 };
/** How many views are indexed between two chances for the page to respond. */
const INDEXED_AT_ONCE = 200;

const index: (Findable & { view: HTMLElement })[] = [];
/** The last view that has been indexed. */
let reached: Element | undefined;

function textOf(view: HTMLElement): string {
  return all(".lead, .prose, .work", view).map(({ textContent }) => textContent).join(" ");
}

/** Indexes up to `count` more views, and says whether any are left. */
function indexViews(count: number): boolean {
  for (; count > 0; count--) {
    const view = (reached ? reached.nextElementSibling : byId("today")) as HTMLElement | null;
    // While the file is being parsed, its last view may be incomplete.
    if (!view || (document.readyState === "loading" && !view.nextElementSibling)) return false;
    reached = view;
    if (view.lastElementChild?.tagName !== "TEMPLATE") continue;
    const { title = "", words } = view.dataset;
    const text = plainText(`${title} ${words ?? ""} ${textOf(view)}`);
    index.push({ view, id: words?.split(" ")[1], title: plainText(title), text });
  }
  return true;
}

function indexWhenIdle(): void {
  if (indexViews(INDEXED_AT_ONCE)) setTimeout(indexWhenIdle);
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function rowFor({ view, title }: typeof index[number], words: string[]): Node {
  const row = (view.lastElementChild as HTMLTemplateElement).content.cloneNode(true) as DocumentFragment;
  const missing = words.filter((word) => !title.includes(word));
  const [before, ...rest] = splitAtWords(missing.length > 0 ? textOf(view).replace(/\s+/g, " ") : "", missing);
  if (rest.length === 0) return row;
  const lead = before!.length > SNIPPET.before ? `…${before!.slice(-SNIPPET.before).replace(/^\S* /, "")}` : before!;
  const parts = splitAtWords((lead + rest.join("")).slice(0, SNIPPET.length), words);
  row.querySelector(".words")!.append(
    element("span", "snippet", ...parts.map((part, at) => at % 2 ? element("mark", "", part) : part)),
  );
  return row;
}

/** Lists the matches. The list is long enough to include the link to `wanted`. */
function search(wanted?: string): void {
  const words = wordsOf(typed());
  if (words.length === 0) return showResults(undefined);
  indexViews(Infinity);
  const found = findAmong(index, words);
  const list = element("ul", "");
  const more = element("button", "", "More matches");
  const addRows = (count: number): void => {
    list.append(...found.slice(list.children.length, list.children.length + count).map((one) => rowFor(one, words)));
    more.hidden = list.children.length === found.length;
  };
  more.onclick = () => addRows(5 * ROWS_AT_ONCE);
  addRows(ROWS_AT_ONCE + (wanted ? found.findIndex(({ view }) => `#${view.id}` === wanted) + 1 : 0));
  const unsaved = Number(document.body.dataset.unsaved);
  const notes = [
    ...found.length === 0 ? ["Try other words, or fewer."] : [],
    ...unsaved > 0 ? [`${unsaved} older items are not on this page. kevin dashboard --serve searches everything.`] : [],
  ];
  const panel = element("div", "panel", list, more, ...notes.map((note) => element("p", "empty", note)));
  byId("results").replaceChildren(element("div", "single", element("h1", "unseen", "Search"), panel));
  showResults(found.length === 1 ? "1 match" : `${found.length || "No"} matches`);
}

/** Shows the view that the URL names, as it was left if it has been seen. */
function showView(): void {
  const name = location.hash.slice(1);
  const target = byId(name) ?? byId(name.split(":")[0]!);
  const view = target?.closest<HTMLElement>(".view") ?? byId("today");
  document.querySelector(".view.current")?.classList.remove("current");
  view.classList.add("current");
  document.documentElement.classList.toggle("elsewhere", view.id !== "today");
  document.title = `${view.dataset.title}${document.title.slice(document.title.lastIndexOf(" · "))}`;
  for (const link of all(".parts a")) link.ariaCurrent = link.dataset.part === view.dataset.part ? "page" : null;
  const place = keptPlace();
  byId<HTMLInputElement>("search").value = place?.query ?? "";
  search(place?.link);
  if (place) return returnTo(place);
  if (name) view.querySelector("h1")?.focus({ preventScroll: true });
  if (target && target !== view) target.scrollIntoView();
  else if (name) scrollTo(0, 0);
}

function showIfOutdated(): void {
  byId("outdated").hidden = Date.now() < Number(document.body.dataset.expires);
}

// After Back the browser would otherwise scroll to the URL's fragment, and undo `returnTo`.
history.scrollRestoration = "manual";
startPage(() => {
  search();
  keepPlace();
});
document.documentElement.classList.toggle("elsewhere", !["", "#today"].includes(location.hash));
// A link to the view that is on show changes no URL, but must still end a search.
addEventListener("click", ({ target }) => {
  if ((target as Element).closest("a")?.getAttribute("href") !== location.hash) return;
  history.pushState(null, "");
  showView();
});
addEventListener("popstate", showView);
addEventListener("DOMContentLoaded", () => {
  showView();
  showIfOutdated();
  setInterval(showIfOutdated, 60_000);
  document.addEventListener("visibilitychange", showIfOutdated);
  setTimeout(indexWhenIdle);
});
