/** The served app's routes. Each view is a whole page at an address of its own. @module */
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Child } from "hono/jsx";
import { KevinError, messageOf, UsageError } from "../../home/error.ts";
import { ChangedMeanwhile } from "../../home/file_version.ts";
import { inForeground } from "../../home/foreground.ts";
import { redactShapes } from "../../home/redaction/mod.ts";
import { retiredPath } from "../../knowledge/lessons/changes.ts";
import { DOCUMENT_KINDS } from "../../recall/kinds.ts";
import type { RecallResult } from "../../recall/mod.ts";
import { idInName } from "../../tasks/format/ids.ts";
import { addressOf, type Item, titleOf } from "../library/item.ts";
import type { Library } from "../library/library.ts";
import { allBacklinks } from "../library/links.ts";
import { type Recall, search } from "../library/search.ts";
import { summariseSessions } from "../library/sessions.ts";
import { BriefingView } from "../views/briefing.tsx";
import { Empty, Heading } from "../views/components.tsx";
import { type Assets, Frame, type Part, render } from "../views/frame.tsx";
import { HealthView } from "../views/health.tsx";
import { itemView, PART_OF, projectView } from "../views/item_view.tsx";
import { DOCUMENT_LISTS, DocumentList, MemoryView } from "../views/memory.tsx";
import { Overview } from "../views/overview.tsx";
import { ResultList } from "../views/results.tsx";
import { Timeline } from "../views/sessions.tsx";
import type { Site } from "../views/site.ts";
import { TaskList } from "../views/task_lists.tsx";
import { COMMAND_REQUEST, type Outcome, refusalReply, replyTo, requireOffered } from "./commands.ts";
import type { LiveHome } from "./live_home.ts";

/** The most characters of one file that a view shows. */
const MAX_TEXT = 2_000_000;
const MAX_REQUEST_BYTES = 1024 * 1024;
const MAX_QUERY = 500;
/** How long a search waits for the index, before it gives the matches by title alone. */
const INDEX_WAIT_MS = 300;
/** Opening the view of health runs the doctor's quick checks again once they are this old. */
const CHECKUP_FRESH_MS = 10_000;

/** A view, with what its frame needs. */
interface View {
  title: string;
  part?: Part;
  body: Child;
  status?: 404;
}

const NOT_FOUND: View = {
  title: "Not here",
  status: 404,
  body: [<Heading>Not here</Heading>, <Empty>It was moved, deleted or forgotten, or the policy denies it.</Empty>],
};

function pageOf({ req }: Context): number {
  return Math.max(0, Math.trunc(Number(req.query("page")))) || 0;
}

/** Where the item that was at a path has gone. A task's file moves when it is closed, and a lesson's when it is retired. */
function movedItem({ byPath, sessions, tasks }: Library, path: string): Item | undefined {
  return sessions.byPath.get(path) ?? byPath.get(retiredPath(path)) ?? tasks.byId.get(idInName(path) ?? "");
}

/** Makes the app, whose addresses all start with `base`. */
export function dashboardApp(live: LiveHome, base: string, assets: Assets): Hono {
  const app = new Hono();
  const siteOf = (library: Library): Site => ({
    library,
    isServed: true,
    href: (address, anchor) => `${base}/${address}${anchor ? `#${anchor}` : ""}`,
    anchorId: (_, anchor) => anchor,
  });

  const recall: Recall = async (input) => {
    const isReady = await Promise.race([
      live.indexed.then(() => true),
      new Promise((resolve) => setTimeout(resolve, INDEX_WAIT_MS)),
    ]);
    return isReady ? await live.services.run("recall", input) as RecallResult : undefined;
  };
  const resultsFor = async ({ req }: Context, library: Library): Promise<Child> => {
    const text = req.query("q")?.trim().slice(0, MAX_QUERY);
    const kind = DOCUMENT_KINDS.find((kind) => kind === req.query("kind"));
    const isFull = req.path === `${base}/search` || req.query("full") !== undefined;
    return text && <ResultList results={await search(library, { text, kind, isFull }, recall)} />;
  };

  const route = (
    path: string,
    viewOf: (library: Library, context: Context) => View | Response | Promise<View | Response>,
  ): void => {
    app.get(`${base}/${path}`, (context) =>
      inForeground(async () => {
        const library = await live.library();
        const data = { revision: live.revision };
        const view = await viewOf(library, context);
        if (view instanceof Response) return view;
        const outdated = (
          <>
            The dashboard has stopped, so this page is out of date. Run <code>kevin dashboard --serve --open</code>.
          </>
        );
        const search = { query: context.req.query("q"), results: await resultsFor(context, library) };
        const page = (
          <Frame {...{ assets, data, outdated, ...search }} title={view.title} part={view.part}>{view.body}</Frame>
        );
        return context.html(render(siteOf(library), page), view.status ?? 200);
      }));
  };

  app.get(base, (context) => context.redirect(`${base}/`));
  app.get(`${base}/live`, ({ req }) => {
    const { socket, response } = Deno.upgradeWebSocket(req.raw);
    live.subscribe(socket);
    return response;
  });
  app.get(`${base}/results`, (context) =>
    inForeground(async () => {
      const library = await live.library();
      return context.html(render(siteOf(library), await resultsFor(context, library)));
    }));

  route("", () => ({ title: "Today", part: "", body: <Overview checkup={live.checkup} /> }));
  route(
    "search",
    () => ({
      title: "Search",
      body: [<Heading>Search</Heading>, <Empty>Type a few words, a question or a task's id.</Empty>],
    }),
  );
  for (const address of ["tasks", "finished"] as const) {
    route(
      address,
      (_, context) => ({ title: "Tasks", part: "tasks", body: <TaskList address={address} page={pageOf(context)} /> }),
    );
  }
  route("memory", () => ({ title: "Memory", part: "memory", body: <MemoryView /> }));
  for (const [list, part, title] of DOCUMENT_LISTS) {
    route(list, (_, context) => ({ title, part, body: <DocumentList list={list} page={pageOf(context)} /> }));
  }
  route("briefing", async ({ home }, { req }) => {
    const preview = await live.services.preview(home, req.query("host"), req.query("project"));
    return { title: "New session", part: "memory", body: <BriefingView preview={preview} /> };
  });
  route("health", (_, { req }) => {
    // A page that is only bringing itself up to date must not start the checks, whose results would update it again.
    if (req.header("sec-fetch-mode") !== "cors") live.checkIfOlderThan(CHECKUP_FRESH_MS);
    return { title: "Health", part: "health", body: <HealthView checkup={live.checkup} /> };
  });
  route("sessions", async (library, context) => {
    const query = { host: context.req.query("host"), project: context.req.query("project"), page: pageOf(context) };
    await summariseSessions(library, library.sessions.all);
    const sessions = library.sessions.all.filter(({ host, summary }) =>
      (!query.host || host === query.host) && (!query.project || summary!.projects.includes(query.project))
    );
    return { title: "Sessions", part: "sessions", body: <Timeline sessions={sessions} query={query} /> };
  });
  route("project/:name{.+}", async (library, context) => {
    const project = library.tasks.projects.find(({ name }) => name === context.req.param("name"));
    return project
      ? { title: project.name, part: "tasks", body: await projectView(library, project, pageOf(context)) }
      : NOT_FOUND;
  });
  route(":prefix/:name{.+}", async (library, context) => {
    const { prefix = "", name = "" } = context.req.param();
    const item = library.byAddress.get(addressOf(prefix, name));
    if (!item) {
      const moved = library.byPath.get(name) ?? movedItem(library, name);
      return moved ? context.redirect(`${base}/${moved.address}`) : NOT_FOUND;
    }
    const backlinks = (await allBacklinks(library)).get(item);
    const body = await itemView(library, item, { backlinks, limit: MAX_TEXT, page: pageOf(context) });
    return { title: titleOf(item), part: PART_OF[item.kind], body };
  });
  route("*", () => NOT_FOUND);

  const onError = (context: Context): Response => context.json({ message: "That is over the limit of 1 MiB." }, 413);
  app.post(`${base}/commands`, bodyLimit({ maxSize: MAX_REQUEST_BYTES, onError }), async (context) => {
    const request = COMMAND_REQUEST.safeParse(await context.req.json().catch(() => undefined)).data;
    if (!request) throw new UsageError("A request is JSON, with a command and its input.");
    if (request.command === "doctor") {
      await live.check(true);
      return context.json({ message: "Ran every check." });
    }
    requireOffered(request.command);
    const before = await live.library();
    const outcome = await inForeground(() => live.services.run(request.command, request.input, request.version));
    return context.json(replyTo(request, outcome as Outcome, before, await live.library()));
  });

  app.onError(async (error, context) => {
    const status = error instanceof ChangedMeanwhile ? 409 : error instanceof KevinError ? 400 : 500;
    const redact = await live.library().then(({ redact }) => redact, () => redactShapes);
    const message = await redact(messageOf(error));
    if (status === 500) console.error(`kevin: ${message}`);
    if (context.req.method === "POST") return context.json(refusalReply(message), status);
    // This page has no script to hear that the home is readable again, so the browser asks.
    // Without a URL, a page that was opened at an anchor would only scroll to it.
    return context.html(<p>{message}</p>, 500, { Refresh: `1; url=${context.req.url}` });
  });
  return app;
}
