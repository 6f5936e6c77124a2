/** What the agent learned and changed, by day. @module */
import { basename } from "path";
import { readIfText } from "../../home/derived_files.ts";
import { fileInfo, listFiles } from "../../home/files.ts";
import { changesBetween, type Commit, readCommit } from "../../home/git/objects.ts";
import { openRepository, type Repository } from "../../home/git/repository.ts";
import { currentTip } from "../../home/git/state.ts";
import type { Home } from "../../home/home.ts";
import { timeZone } from "../../home/identity.ts";
import { CONTENT_FOLDERS, LAYOUT } from "../../home/layout.ts";
import { loadRedactor, type Redact } from "../../home/redaction/mod.ts";
import { DAY_MS, dayAt } from "../../home/time.ts";
import { MEMORY_HISTORY } from "../../knowledge/pages/list.ts";
import { factOf } from "../../knowledge/pages/page.ts";
import { lastingName } from "../../tasks/edit/identity.ts";
import { DELETION_RECORDS } from "../forget/deletion_records.ts";
import { countedLines, describeChanges, type HistoryEvent, isCounted, sentenceFor, shortLine } from "./describe.ts";
import { noticeText } from "./notices.ts";

/** A rebase keeps old dates on new commits, so the walk goes on this far past the first day that is wanted. */
const OVERSHOOT_MS = 30 * DAY_MS;

/** One day of the log. */
export interface LogDay {
  day: string;
  entries: { text: string; learned: string[]; replaced: string[] }[];
}

/** The commits that hold work, newest first, on at least as many days as are wanted. A merge only repeats its parents' work. */
async function commitsByDay(repository: Repository, zone: string, days: number): Promise<Map<string, Commit[]>> {
  const dayOf = ({ time }: Commit): string => dayAt(time, zone);
  const tip = currentTip(repository.gitdir);
  const queue = tip ? [await readCommit(repository, tip)] : [];
  const [seen, found, dates] = [new Set<string>(), [] as Commit[], new Set<string>()];
  for (let commit, cutoff = -Infinity; (commit = queue.shift()) && commit.time >= cutoff;) {
    // A shallow clone lacks the parents of its oldest commits, so what those changed is not known.
    let hasParents = true;
    for (const parent of commit.parents.filter((parent) => !seen.has(parent))) {
      const next = await readCommit(repository, parent).catch(() => undefined);
      if (next) seen.add(parent), queue.push(next);
      else hasParents = false;
    }
    if (hasParents && commit.parents.length < 2) found.push(commit), dates.add(dayOf(commit));
    if (dates.size >= days) cutoff = Date.parse([...dates].sort().at(-days)!) - OVERSHOOT_MS;
    queue.sort((a, b) => b.time - a.time);
  }
  return Map.groupBy(found, dayOf);
}

/** Git's history still has each forgotten session and file. Where there is one, the log names only what the home still holds. */
function heldNow(home: Home, redact: Redact): (event: HistoryEvent) => Promise<HistoryEvent> {
  if (![DELETION_RECORDS, LAYOUT.forgottenSessions].some((folder) => fileInfo(home, folder))) {
    return (event) => Promise.resolve(event);
  }
  const names = new Set(
    CONTENT_FOLDERS.flatMap((folder) => listFiles(home, folder, "")).flatMap((
      path,
    ) => [basename(path), lastingName(path)]),
  );
  const facts = new Map<string, Set<string>>();
  return async (event) => {
    const { kind, path } = event;
    if (isCounted(event) || kind === "file") return event;
    if (!names.has(kind === "task" ? lastingName(path) : basename(path))) {
      return kind === "task" ? { ...event, title: undefined, details: [] } : { kind, verb: event.verb, path: "" };
    }
    if (kind !== "page") return event;
    const text = [path, ...path === LAYOUT.memory ? [MEMORY_HISTORY] : []].map((path) => readIfText(home, path) ?? "")
      .join("\n");
    if (!facts.has(path)) facts.set(path, new Set((await redact(text)).split("\n").map(factOf)));
    const kept = async (lines: string[] = []): Promise<string[]> =>
      (await Promise.all(lines.map(redact))).filter((line) => facts.get(path)!.has(factOf(line)));
    const title = event.title && text.includes(event.title) ? event.title : undefined;
    return { ...event, title, learned: await kept(event.learned), replaced: await kept(event.replaced) };
  };
}

/** The last `days` days on which anything was saved, newest first. */
export async function readLog(home: Home, days: number): Promise<LogDay[]> {
  const [repository, redact] = [await openRepository(home.root), await loadRedactor(home, "show")];
  const held = heldNow(home, redact);
  const notices = listFiles(home, LAYOUT.mergeNotices, ".json");
  const log: LogDay[] = [];
  const byDay = await commitsByDay(repository, timeZone(home), days);
  for (const path of notices) byDay.getOrInsert(basename(path).slice(0, 10), []);
  for (const [day, commits] of [...byDay].sort(([a], [b]) => a < b ? 1 : -1).slice(0, days)) {
    const events: HistoryEvent[] = [];
    const entries = new Map<string, LogDay["entries"][number]>();
    const entryFor = (text: string): LogDay["entries"][number] =>
      entries.getOrInsert(text, { text, learned: [], replaced: [] });
    for (const { oid, parents } of commits.toReversed()) {
      const changes = (await changesBetween(repository, parents[0], oid)).filter(({ path }) =>
        !home.denial(`${home.root}/${path}`, "read")
      );
      const described = await describeChanges(repository, changes, redact);
      if (parents.length === 0) entryFor("Started the history");
      events.push(
        ...parents.length > 0
          ? described
          : described.filter(({ kind, learned }) => kind !== "file" && learned?.length !== 0),
      );
    }
    for (const event of events.filter((event) => !isCounted(event))) {
      const shown = await held(event);
      const entry = entryFor(await sentenceFor(shown, redact));
      for (const list of ["learned", "replaced"] as const) {
        const lines = await Promise.all((shown[list] ?? []).map((line) => shortLine(line, redact)));
        entry[list] = [...new Set([...entry[list], ...lines])];
      }
    }
    countedLines(events).forEach(entryFor);
    for (const record of notices.filter((path) => basename(path).startsWith(day))) {
      const text = await noticeText(home, record, redact);
      if (text) entryFor(`Merged: ${text}`);
    }
    if (entries.size > 0) log.push({ day, entries: [...entries.values()] });
  }
  return log;
}
