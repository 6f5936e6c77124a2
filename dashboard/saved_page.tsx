/**
 * Renders the saved page: one file with every view in it, of which the URL's fragment picks one. It reads in full with
 * no script, as in a phone's preview of a file.
 * @module
 */
import { raw } from "hono/html";
import type { Child } from "hono/jsx";
import type { HomeWithPolicy } from "../policy/open_home.ts";
import { addDays } from "../tasks/dates/days.ts";
import { finishedDay } from "../tasks/task.ts";
import { localTime } from "./library/health.ts";
import { type Item, titleOf } from "./library/item.ts";
import { type Library, readCompileStatus, readLibrary } from "./library/library.ts";
import { backlinksAmong } from "./library/links.ts";
import { taskKeywords } from "./library/search.ts";
import { summariseSessions } from "./library/sessions.ts";
import { shortDay } from "./views/days.ts";
import { Frame, loadAssets, type Part, render } from "./views/frame.tsx";
import { HealthView } from "./views/health.tsx";
import { itemView, PART_OF, projectView } from "./views/item_view.tsx";
import { DOCUMENT_LISTS, DocumentList, MemoryView } from "./views/memory.tsx";
import { Overview } from "./views/overview.tsx";
import { ItemRow } from "./views/rows.tsx";
import { Timeline, TIMELINE_SIZE } from "./views/sessions.tsx";
import type { Site } from "./views/site.ts";
import { TaskList } from "./views/task_lists.tsx";

/** How many of each kind the page holds. They keep it small enough to open on a phone. */
const HELD = { tasks: 2500, page: 500, lesson: 500, note: 100, report: 100, project: 100, identity: 4 };
/** Tasks that were closed in this many days go before the least urgent open ones. */
const RECENTLY_CLOSED = { days: 30, count: 500 };
/** The characters of text that the items of one kind share, and the most and least that one of them gets. */
const TEXT = { ofKind: 1_500_000, most: 200_000, least: 2000 };
/** The page says that it is out of date after this long, or at midnight. */
const FRESH_HOURS = 6;

/** The items that the page holds, by kind. */
function heldItems({ tasks: { open, finished, groups }, sessions, documents, today }: Library): Item[][] {
  const since = addDays(today, -RECENTLY_CLOSED.days);
  const tasks = new Set([
    ...Object.values(groups).flatMap((group) => group.slice(0, 50)),
    ...finished.slice(0, RECENTLY_CLOSED.count).filter(({ task }) => finishedDay(task) >= since),
    ...open.slice(0, HELD.tasks),
    ...finished.slice(0, HELD.tasks),
  ]);
  const rank = (item: typeof documents.lesson[number]): number => item.lesson ? Number(!item.lesson.pinned) : 2;
  return [
    ...Object.entries(documents).map(([kind, items]) =>
      items.toSorted((a, b) => rank(a) - rank(b)).slice(0, HELD[kind as keyof typeof documents])
    ),
    [...tasks].slice(0, HELD.tasks),
    sessions.all.slice(0, TIMELINE_SIZE),
  ];
}

/** Renders the page. */
export async function renderSavedPage(home: HomeWithPolicy): Promise<string> {
  const library = await readLibrary(home);
  library.compile = await readCompileStatus(library);
  const { today, zone, tasks: { projects }, sessions } = library;
  const kinds = heldItems(library);
  await summariseSessions(library, sessions.all.slice(0, TIMELINE_SIZE));
  const lists: [address: string, part: Part, title: string, view: Child][] = [
    ["tasks", "tasks", "Tasks", <TaskList address="tasks" />],
    ["finished", "tasks", "Finished tasks", <TaskList address="finished" />],
    ["memory", "memory", "Memory", <MemoryView />],
    ["sessions", "sessions", "Sessions", <Timeline sessions={sessions.all} />],
    ["health", "health", "Health", <HealthView />],
  ];
  for (const [list, part, title] of DOCUMENT_LISTS) lists.push([list, part, title, <DocumentList list={list} />]);
  for (const project of projects) {
    lists.push([project.address, "tasks", project.name, await projectView(library, project)]);
  }

  const held = new Set(["", ...lists.map(([address]) => address), ...kinds.flat().map(({ address }) => address)]);
  const anchorId = (address: string, anchor: string): string => `${address}:${anchor}`;
  const site: Site = {
    library,
    isServed: false,
    anchorId,
    href(target, anchor): string | undefined {
      const address = target.split("?")[0]!;
      return held.has(address)
        ? `#${anchor && address === target ? anchorId(address, anchor) : address || "today"}`
        : undefined;
    },
  };
  const views = lists.map(([address, part, title, view]) =>
    render(site, <div class="view" id={address} data-part={part} data-title={title}>{view}</div>)
  );
  const backlinks = await backlinksAmong(library, kinds.flat());
  for (const items of kinds) {
    let left = TEXT.ofKind;
    for (const item of items) {
      const limit = Math.max(TEXT.least, Math.min(TEXT.most, Math.floor(left / 8)));
      const view = await itemView(library, item, {
        backlinks: backlinks.get(item),
        limit,
        isRead: ({ address }) => held.has(address),
      });
      const words = item.kind === "task" ? taskKeywords(item) : undefined;
      views.push(render(
        site,
        <div
          class="view"
          id={item.address}
          data-part={PART_OF[item.kind]}
          data-title={titleOf(item)}
          data-words={words}
        >
          {view}
          <template>
            <ItemRow item={item} showsKind />
          </template>
        </div>,
      ));
      // Most of a short view is its markup, which does not count.
      left -= Math.max(0, views.at(-1)!.length - TEXT.least);
    }
  }

  const midnight = Temporal.PlainDate.from(addDays(today, 1)).toZonedDateTime(zone).epochMilliseconds;
  const { time } = localTime(Date.now(), zone);
  const outdated = (
    <>
      This page is out of date: it was saved on {shortDay(today, today)} {today.slice(0, 4)} at{" "}
      {time}, and “today” means that day. Run <code>kevin dashboard</code> to save it again.
    </>
  );
  const data = {
    expires: Math.min(midnight, Date.now() + FRESH_HOURS * 3_600_000),
    unsaved: library.byPath.size - kinds.flat().length,
  };
  return render(
    site,
    <Frame
      assets={await loadAssets("saved")}
      title="Today"
      data={data}
      asOf={`saved ${shortDay(today, today)}, ${time}`}
      outdated={outdated}
    >
      <div class="view" id="today" data-part="" data-title="Today">
        <Overview />
      </div>
      {raw(views.join("\n"))}
    </Frame>,
  );
}
