/// <reference lib="dom" />
/** The served app's script. The server renders every view, and this searches, sends commands and keeps it live. @module */
import { startCommands } from "./commands.ts";
import { listen, showFetchedResults, urlOf } from "./live.ts";
import { byId, keptPlace, returnTo, startPage, typed } from "./page.ts";

let isSearching = false;

/** Fetches the results for what is typed. One search runs at a time, and keys typed meanwhile make one more. */
async function search(): Promise<void> {
  const url = new URL(location.href);
  if (typed()) url.searchParams.set("q", typed());
  else url.searchParams.delete("q");
  history.replaceState(null, "", url);
  if (isSearching) return;
  isSearching = true;
  try {
    let query: string;
    do {
      query = typed();
      const { search, pathname } = location;
      const address = `results${search}${pathname.endsWith("/search") ? "&full=1" : ""}`;
      byId("results").innerHTML = query && await (await fetch(urlOf(address))).text();
      showFetchedResults();
    } while (query !== typed());
  } catch {
    byId("outdated").hidden = false;
  } finally {
    isSearching = false;
  }
}

startPage(search);
startCommands();
document.documentElement.classList.toggle("searching", Boolean(new URLSearchParams(location.search).get("q")?.trim()));
addEventListener("DOMContentLoaded", () => {
  showFetchedResults();
  const place = keptPlace();
  if (place) returnTo(place);
  listen();
});
