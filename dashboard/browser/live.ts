/// <reference lib="dom" />
/** Keeps a served page in step with the home, by fetching it again and changing only what differs. @module */
import { Idiomorph } from "idiomorph";
import { changedFields, mergeDraft } from "./drafts.ts";
import { byId, showResults } from "./page.ts";

const RECONNECT_MS = 2000;
/** The elements whose state only the script knows. */
const SCRIPT_OWNED = ["search", "toast", "matches", "outdated"];

/** The URL of one of the server's addresses. It starts with the key. */
export function urlOf(address: string): string {
  return `/${location.pathname.split("/")[1]}/${address}`;
}

/** Shows the results that the page has, if any. */
export function showFetchedResults(): void {
  showResults(byId("results").querySelector<HTMLElement>("[data-count]")?.dataset.count);
}

async function update(yielding?: HTMLFormElement): Promise<void> {
  const url = location.href;
  const response = await fetch(url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (url !== location.href) return await update(yielding);
  // A page that has gone must not take a draft with it.
  if ((!response.ok || response.redirected) && changedFields(document).length > 0) return;
  if (response.redirected) history.replaceState(history.state, "", response.url);
  if (!page.getElementById("views")) return location.reload();
  document.title = page.title;
  document.body.dataset.revision = page.body.dataset.revision;
  Idiomorph.morph(document.body, [...page.body.childNodes], {
    morphStyle: "innerHTML",
    callbacks: {
      beforeNodeMorphed(node, newer): boolean {
        if (!(node instanceof HTMLFormElement)) return !SCRIPT_OWNED.includes(node.id);
        if (changedFields(node).length === 0 && !node.querySelector(".draft")) return true;
        mergeDraft(node, newer as HTMLFormElement, node === yielding);
        return false;
      },
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  showFetchedResults();
}

let updating: Promise<unknown> = Promise.resolve();

/** Brings the page up to date, after any update that is under way. A `yielding` form gives way in a conflict. */
export function refresh(yielding?: HTMLFormElement): Promise<unknown> {
  return updating = updating.then(() => update(yielding)).catch(() => byId("outdated").hidden = false);
}

/** Listens for changes for as long as the page is open, and says so when the server has gone. */
export function listen(): void {
  const socket = new WebSocket(`ws://${location.host}${urlOf("live")}`);
  let [latest, isWaiting] = ["", false];
  const catchUp = async (): Promise<void> => {
    if (isWaiting || document.hidden || !latest) return;
    isWaiting = true;
    await updating;
    isWaiting = false;
    if (latest !== document.body.dataset.revision) await refresh();
  };
  const stopped = new AbortController();
  document.addEventListener("visibilitychange", catchUp, stopped);
  socket.onmessage = ({ data }) => {
    byId("outdated").hidden = true;
    latest = data;
    catchUp();
  };
  socket.onclose = () => {
    stopped.abort();
    // Leaving the page closes the socket too, and that must not flash the notice.
    if (latest) setTimeout(listen, RECONNECT_MS / 4);
    else (byId("outdated").hidden = false, setTimeout(listen, RECONNECT_MS));
  };
}
