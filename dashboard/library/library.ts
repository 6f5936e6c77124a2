/**
 * The library is all that the dashboard lists, read from a home and redacted. The server reads it again before each
 * view, so a reading reuses every part of the last one whose files have not changed.
 * @module
 */
import { entries, ifAccessible, stat } from "../../home/disk.ts";
import { isDocument } from "../../home/documents.ts";
import { fileStamp } from "../../home/file_stamp.ts";
import { fileInfo } from "../../home/files.ts";
import { DEFAULT_AGENT, readAgent, timeZone } from "../../home/identity.ts";
import { LAYOUT } from "../../home/layout.ts";
import { loadRedactor } from "../../home/redaction/mod.ts";
import { rulesStamp } from "../../home/rules_stamp.ts";
import { readSyncState, SYNC_FILE } from "../../home/sync_state.ts";
import { clip } from "../../home/text.ts";
import { type CompileStatus, compileStatus } from "../../knowledge/compile/status.ts";
import { type UpcomingDate, upcomingDates } from "../../knowledge/dates/upcoming.ts";
import type { Refusal } from "../../policy/guard/refusal_log.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { SETTINGS_FILES } from "../../policy/settings.ts";
import { type DocumentKind, kindAt } from "../../recall/kinds.ts";
import { currentSources, type Sources } from "../../recall/sources.ts";
import { listDocumentItems, ROOT_DOCUMENTS } from "./documents.ts";
import { fileProblems, type LocalTime, localTime, type Problem, recentRefusals } from "./health.ts";
import type { DocumentItem, Item } from "./item.ts";
import { cached, ifReadable, type Reader } from "./reader.ts";
import { listSessionItems, type SessionList, summariseSessions } from "./sessions.ts";
import { listTasks, type TaskList } from "./tasks.ts";

/** How many of the latest sessions have their summary from the start. */
const SUMMARISED = 5;

/** A home, as the dashboard shows it. */
export interface Library extends Reader {
  rules: string;
  /** Differs when anything that the dashboard shows does. */
  stamp: string;
  /** Differs when the settings or the wiring do. */
  settingsStamp: string;
  agent: { name: string; emoji: string };
  today: string;
  tasks: TaskList;
  sessions: SessionList;
  /** Each kind's documents, newest first. */
  documents: Record<DocumentItem["kind"], DocumentItem[]>;
  byPath: Map<string, Item>;
  byAddress: Map<string, Item>;
  /** The dates on pages that are near. */
  dates: UpcomingDate[];
  /** Set from `readCompileStatus`, and carried over to later readings. */
  compile?: CompileStatus;
  /** Differs when `compile` may. */
  compileStamp: string;
  lastSync?: LocalTime;
  problems: Problem[];
  refusals: (Refusal & LocalTime)[];
}

const kindStamps = new WeakMap<Sources, Partial<Record<DocumentKind, number>>>();

/** For each kind, a number that differs when any file of that kind does. */
function stampsByKind(sources: Sources): Partial<Record<DocumentKind, number>> {
  const sums = kindStamps.get(sources) ?? {};
  for (const [key, { path, stamp }] of kindStamps.has(sources) ? [] : sources) {
    const kind = kindAt(path);
    sums[kind] = ((sums[kind] ?? 0) + stamp % 2 ** 51 + parseInt(key.slice(0, 8), 16)) % 2 ** 52;
  }
  kindStamps.set(sources, sums);
  return sums;
}

function stampOf({ root }: HomeWithPolicy, paths: readonly string[]): string {
  return paths.map((path) => fileStamp(ifAccessible(() => stat(`${root}/${path}`)))).join();
}

function filesIn({ root }: HomeWithPolicy, folder: string): string[] {
  return entries(`${root}/${folder}`).map(({ name }) => `${folder}/${name}`);
}

/** Counts what is waiting to be compiled. It looks at every session, so it is no part of reading the library. */
export function readCompileStatus({ home }: Library): Promise<CompileStatus | undefined> {
  return ifReadable(() => compileStatus(home));
}

async function readDates({ home }: Reader, today: string): Promise<UpcomingDate[]> {
  return await ifReadable(() => upcomingDates(home, today)) ?? [];
}

/** Reads the library. It returns `previous` itself if nothing has changed since. `isQuiet` says that no document has. */
export async function readLibrary(home: HomeWithPolicy, previous?: Library, isQuiet = false): Promise<Library> {
  const zone = await ifReadable(() => timeZone(home)) ?? Temporal.Now.timeZoneId();
  const rules = `${rulesStamp(home)} ${zone}`;
  const sources = isQuiet && previous?.rules === rules ? previous.sources : await currentSources(home);
  const [kinds, today] = [stampsByKind(sources), localTime(Date.now(), zone).day];
  const settingsStamp = stampOf(home, [...SETTINGS_FILES, LAYOUT.wiring, LAYOUT.marker]);
  const records = stampOf(home, filesIn(home, `${LAYOUT.records}/compiled`));
  const others = stampOf(home, [...ROOT_DOCUMENTS, SYNC_FILE, LAYOUT.projects, ...filesIn(home, LAYOUT.logs)]);
  const stamp = [rules, today, Object.entries(kinds).sort(), settingsStamp, records, others].join(" ");
  if (previous?.stamp === stamp) return previous;

  const redact = await loadRedactor(home, "store");
  const reader: Reader = { home, redact, zone, sources, cache: previous?.rules === rules ? previous.cache : new Map() };
  const projectsStamp = [today, kinds.task, kinds.project, stampOf(home, [LAYOUT.projects])].join();
  const tasks = await cached(reader, listTasks, today, projectsStamp);
  const sessions = await cached(reader, listSessionItems, "", kinds.session);
  await summariseSessions(reader, sessions.all.slice(0, SUMMARISED));
  const [byPath, byAddress] = [new Map<string, Item>(), new Map<string, Item>()];
  const add = (item: Item): void => void (byPath.set(item.path, item), byAddress.set(item.address, item));
  for (const items of [tasks.open, tasks.finished, sessions.all]) items.forEach(add);
  const paths = [
    ...ROOT_DOCUMENTS.filter((path) => ifAccessible(() => fileInfo(home, path))),
    ...sources.values().map(({ path }) => path)
      .filter((path) => !byPath.has(path) && !sessions.byPath.has(path) && isDocument(path)),
  ];
  const documents = await listDocumentItems(reader, paths);
  documents.forEach(add);

  const { name, emoji } = await ifReadable(() => readAgent(home)) ?? DEFAULT_AGENT;
  const { completed } = readSyncState(home);
  return {
    ...reader,
    rules,
    stamp,
    settingsStamp,
    agent: { name: clip(await redact(name), 40), emoji: clip(await redact(emoji), 16) },
    today,
    tasks,
    sessions,
    documents: {
      ...{ page: [], lesson: [], note: [], report: [], project: [], identity: [] },
      ...Object.groupBy(documents, ({ kind }) => kind),
    },
    byPath,
    byAddress,
    dates: await cached(reader, readDates, today, `${kinds.page} ${others}`),
    compile: previous?.compile,
    compileStamp: [kinds.session, kinds.note, kinds.lesson, records].join(),
    lastSync: completed ? localTime(completed, zone) : undefined,
    problems: [...await fileProblems(reader, documents), ...tasks.problems],
    refusals: await recentRefusals(reader),
  };
}
