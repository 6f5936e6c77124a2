/// <reference lib="dom" />
/** What the served app and the saved page both do: the theme, the keys, and keeping the reader's place. @module */

/** What Back returns to, besides the URL. */
interface Place {
  query: string;
  /** The names of the folds that are open. */
  folds: string[];
  /** The link that was followed. */
  link?: string;
  scroll: number;
}

const THEME = "kevin-theme";
const root = document.documentElement;

/** The element with this id. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** The elements that fit a selector. */
export function all<T extends HTMLElement = HTMLElement>(selector: string, within: ParentNode = document): T[] {
  return [...within.querySelectorAll<T>(selector)];
}

/** The text in the search box. */
export function typed(): string {
  return byId<HTMLInputElement>("search").value.trim();
}

/** The part of the page that is on show: the results of a search, or else the view. */
function shown(): HTMLElement {
  return root.classList.contains("searching")
    ? byId("results")
    : document.querySelector(".view.current") ?? byId("views");
}

/** Shows the results in place of the view, with their count, or else the view again. */
export function showResults(count: string | undefined): void {
  root.classList.toggle("searching", count !== undefined);
  if (byId("matches").textContent !== (count ?? "")) byId("matches").textContent = count ?? "";
}

/** Records the reader's place in the current entry of the browser's history. */
export function keepPlace(link?: string): void {
  const folds = all("details[open][data-fold]", shown()).map(({ dataset }) => dataset.fold!);
  history.replaceState({ query: typed(), folds, link, scroll: scrollY } satisfies Place, "");
}

/** The place that the current entry of the history records, if it has been visited. */
export function keptPlace(): Place | undefined {
  return history.state ?? undefined;
}

/** Returns to a place, once its view or its results are on show. */
export function returnTo({ folds, link, scroll }: Place): void {
  for (const fold of all<HTMLDetailsElement>("details[data-fold]", shown())) {
    fold.open = folds.includes(fold.dataset.fold!);
  }
  all("a[href]", shown()).find((one) => one.getAttribute("href") === link)?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

/** Reads the stored theme, or stores one. A browser may refuse storage to a file, and then nothing is kept. */
function storedTheme(theme?: string): string | null {
  try {
    if (theme) localStorage.setItem(THEME, theme);
    return localStorage.getItem(THEME);
  } catch {
    return null;
  }
}

function switchTheme(): void {
  const isDark = root.dataset.theme
    ? root.dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  storedTheme(root.dataset.theme = isDark ? "light" : "dark");
}

function applyStoredTheme(): void {
  const theme = storedTheme();
  if (theme) root.dataset.theme = theme;
}

/** Moves the focus to the next or previous row. Above the first is the search box. */
function move(step: number): void {
  const stops = all("a.title, .more > summary, a.all", shown()).filter((stop) => stop.checkVisibility());
  const row = document.activeElement?.closest(".row, summary, a.all");
  const at = stops.findIndex((stop) => row?.contains(stop));
  (stops[at + step] ?? (step < 0 ? byId("search") : undefined))?.focus();
}

function clearSearch(): void {
  const search = byId<HTMLInputElement>("search");
  if (search.value) {
    search.value = "";
    search.dispatchEvent(new Event("input", { bubbles: true }));
  }
  search.blur();
}

/** What each key does, given where the focus is. */
function actionFor(key: string, target: HTMLElement): (() => void) | undefined {
  if (target.id === "search") return { ArrowDown: () => move(1), Enter: () => move(1), Escape: clearSearch }[key];
  if (target.matches("input, textarea, select")) return undefined;
  // Elsewhere the arrows scroll, as they do on any page.
  const isInList = target.closest(".row, .more > summary, a.all") !== null;
  return {
    "/": () => (byId("search").focus(), byId<HTMLInputElement>("search").select()),
    "j": () => move(1),
    "k": () => move(-1),
    "Escape": clearSearch,
    ...isInList && { ArrowDown: () => move(1), ArrowUp: () => move(-1) },
  }[key];
}

/** Sets the page up. The script runs before the body is parsed, so every listener is on the document. */
export function startPage(onSearch: () => void): void {
  root.classList.add("scripted");
  applyStoredTheme();
  addEventListener("pageshow", applyStoredTheme);
  document.addEventListener("input", ({ target }) => target === byId("search") && onSearch());
  document.addEventListener("click", ({ target }) => {
    if (target === byId("theme")) switchTheme();
    const link = (target as Element).closest("a[href]");
    if (link) keepPlace(link.getAttribute("href")!);
  });
  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    const action = actionFor(event.key, event.target as HTMLElement);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
