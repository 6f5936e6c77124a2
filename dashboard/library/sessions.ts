/** Lists the sessions from their files' names, and reads only those that are shown. @module */
import { ifAccessible } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { clip } from "../../home/text.ts";
import { writtenDay } from "../../home/written_date.ts";
import { DOCTOR_SESSION } from "../../policy/guard/refusal_log.ts";
import { readSession, sessionFiles } from "../../sessions/mod.ts";
import { sessionOf } from "../../sessions/parse.ts";
import { type LongSession, longSession, readPartText } from "../../sessions/parts.ts";
import { isBareCommand } from "../../sessions/retelling.ts";
import { projectsOf, type Session, withoutUndone } from "../../sessions/session.ts";
import { ascending } from "../../tasks/views/urgency.ts";
import { plainLine } from "./documents.ts";
import { addressOf, type SessionItem, type SessionSummary } from "./item.ts";
import { cached, perFile, type Reader } from "./reader.ts";

/** A home's sessions. */
export interface SessionList {
  /** Newest first. */
  all: SessionItem[];
  byDay: Map<string, SessionItem[]>;
  /** The session in each file, copies included. The doctor's trial session has none. */
  byPath: Map<string, SessionItem | undefined>;
}

/** Lists the sessions. */
export function listSessionItems({ home, sources }: Reader): SessionList {
  const paths = [...sources.values()].map(({ path }) => path)
    .filter((path) => path.startsWith(`${LAYOUT.sessions}/`) && path.endsWith(".md")).sort();
  const [all, byPath]: [SessionItem[], SessionList["byPath"]] = [[], new Map()];
  // A day comes from a folder's name or a header, either of which a person may have changed.
  const days = new Map<string, string>();
  for (const [key, files] of Map.groupBy(ifAccessible(() => sessionFiles(home, paths)) ?? [], ({ key }) => key)) {
    const { path, host } = files[0]!;
    const day = days.get(files[0]!.day) ?? writtenDay(files[0]!.day) ?? "";
    days.set(files[0]!.day, day);
    const time = /\/(\d\d)(\d\d)-[a-z][^/]*$/.exec(path)?.slice(1).join(":") ?? "";
    const item: SessionItem | undefined = key.includes(DOCTOR_SESSION)
      ? undefined
      : { kind: "session", path, address: addressOf("session", key), day, time, host, hasCopies: files.length > 1 };
    if (item) all.push(item);
    for (const file of files) byPath.set(file.path, item);
  }
  all.sort((a, b) => ascending(b.day, a.day) || ascending(b.time, a.time));
  return { all, byDay: Map.groupBy(all, ({ day }) => day), byPath };
}

/** The summary of a session or of one part of it. Its title is, from 0 to 3: a name, a prompt, any turn, or none. */
type GradedSummary = SessionSummary & { grade: number };

/** Makes the store for the summaries of one session's parts, by where each starts. */
const partSummaries = (): Map<number, { hash: string; summary: GradedSummary }> => new Map();

async function summaryOf({ home, redact }: Reader, stored: Session): Promise<GradedSummary> {
  const session = withoutUndone(stored);
  const prompt = session.turns.find(({ role, text }) => role === "user" && !isBareCommand(text));
  const titles = [session.title, prompt?.text, session.turns[0]?.text, ""];
  const grade = titles.findIndex((title) => title !== undefined);
  const title = plainLine(clip(await redact(titles[grade]!), 400));
  const folder = session.cwd.split(`${home.root}/${LAYOUT.projects}/`)[1]?.split("/")[0];
  return {
    // The copy lets go of the file's text, of which V8 keeps all for as long as a substring is in use.
    title: [...clip(title, 160)].join("") || "Empty session",
    turns: stored.turns.length,
    projects: structuredClone(
      await Promise.all([...new Set([...projectsOf(session), folder || []].flat())].map(redact)),
    ),
    grade,
  };
}

/** Summarises a long session, reading only the parts that have changed. */
async function summariseParts(reader: Reader, { header, parts }: LongSession): Promise<SessionSummary> {
  const known = await cached(reader, partSummaries, header.path, JSON.stringify(header));
  const all: GradedSummary[] = [];
  for (const part of parts) {
    if (known.get(part.start)?.hash !== part.hash) {
      const session = sessionOf(header, readPartText(reader.home, header.path, part));
      known.set(part.start, { hash: part.hash, summary: await summaryOf(reader, session) });
    }
    all.push(known.get(part.start)!.summary);
  }
  const titled = all.findLast(({ grade }) => grade === 0) ?? all.toSorted((a, b) => a.grade - b.grade)[0]!;
  return {
    title: titled.title,
    turns: all.reduce((sum, { turns }) => sum + turns, 0),
    projects: [...new Set(all.flatMap(({ projects }) => projects))],
  };
}

async function summarise(reader: Reader, path: string): Promise<SessionSummary> {
  const long = ifAccessible(() => longSession(reader.home, path));
  if (long) return await summariseParts(reader, long);
  const stored = ifAccessible(() => readSession(reader.home, path));
  return stored ? await summaryOf(reader, stored) : { title: "Unreadable session", turns: 0, projects: [] };
}

/** Gives each of these sessions its summary. */
export async function summariseSessions(reader: Reader, sessions: SessionItem[]): Promise<void> {
  for (const session of sessions) session.summary ??= await perFile(reader, summarise, session.path);
}
