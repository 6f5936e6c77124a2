/** Reads sessions, notes and lessons as units of text, which are compiled in order. @module */
import { readIfText } from "../../home/derived_files.ts";
import { documentName, isDocument, listDocuments } from "../../home/documents.ts";
import { dateProblems, isUntrusted } from "../../home/fields.ts";
import { cacheKey } from "../../home/file_cache.ts";
import { isSettled } from "../../home/file_stamp.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { weekdayOf } from "../../home/time.ts";
import { isWatched } from "../../home/watch.ts";
import { dayInFileName } from "../../home/written_date.ts";
import { currentSources } from "../../recall/sources.ts";
import { changesFiles, REPORT_PREFIX } from "../../sessions/format.ts";
import { isEcho, newText, readSession, type SessionHeader, type Turn } from "../../sessions/mod.ts";
import { sessionOf } from "../../sessions/parse.ts";
import { longSession, readPartText } from "../../sessions/parts.ts";
import { isBareCommand, isUpkeep } from "../../sessions/retelling.ts";
import { RETIRED_FOLDER } from "../lessons/read.ts";
import { readLesson } from "../lessons/lesson_file.ts";
import { RAW_FOLDER } from "../pages/list.ts";
import { dayIn, textField } from "../pages/page.ts";
import { normalized } from "../raw_names.ts";

/** A turn of a session, or the whole of a note or lesson. */
export interface SourceUnit {
  /** A turn's id, or the `unitId` of a text, so that a note which is edited later is compiled again. */
  id: string;
  /** The heading that an item shows above the text, such as the speaker and the time. */
  label: string;
  /** The heading to use when one above it has given the day. */
  shortLabel?: string;
  /** What the digest treats it as. An `interim` reply is followed by another, and a `whole` text is never shortened. */
  part: "prompt" | "interim" | "reply" | "work" | "report" | "whole";
  /** The index of its turn, as `session_get` counts, and of the prompt that it follows. */
  turn?: number;
  prompt?: number;
  text: string;
  /** Whether the user wrote the text. Only such text can be quoted for a lesson. */
  isFromUser: boolean;
  day?: string;
  /** When it was written, as `2026-05-04T09:30`, or only the day. */
  time?: string;
  /** For a note that says when it was last changed, that day. */
  edited?: string;
  /** The unit that this one corrects. Unless that was compiled, there is nothing to correct. */
  corrects?: string;
}

/** A session, a note or a lesson. */
export interface CompileSource {
  kind: "session" | "note" | "lesson";
  path: string;
  untrusted: boolean;
  /** When it began, as `2026-05-04-0930`, or as much of that as is known. */
  began: string;
  units: SourceUnit[];
}

/** Some of a source's units, which are read only when they are asked for. */
export interface SourcePart {
  /** In a long session, the hash of the part's bytes. */
  hash: string;
  units(): SourceUnit[];
}

/** A source that need not be read whole. */
export interface OpenSource extends Omit<CompileSource, "units"> {
  parts: SourcePart[];
}

/** The path of each session, note and active lesson, in name order, with its `cacheKey`. */
export async function sourceStamps(home: Home): Promise<Map<string, string>> {
  const isActive = (path: string): boolean => !path.startsWith(`${RETIRED_FOLDER}/`);
  if (!isWatched(home)) {
    return new Map(listDocuments(home, RAW_FOLDER).filter(isActive).map((path) => [path, cacheKey(home, path)]));
  }
  // A server knows what has changed without looking at each file.
  const files = [...(await currentSources(home)).values()]
    .filter(({ path }) => path.startsWith(`${RAW_FOLDER}/`) && isActive(path) && isDocument(path));
  return new Map(
    files.sort((a, b) => a.path < b.path ? -1 : 1)
      .map(({ path, stamp, modified }) => [path, isSettled(new Date(modified)) ? String(stamp) : crypto.randomUUID()]),
  );
}

/**
 * The key that identifies a source in records. It is the path, except for a session: two clones may file one session
 * under different days, so its key is its host and id.
 */
export function sourceKey(path: string): string {
  return (path.startsWith(`${LAYOUT.sessions}/`) && /\/\d{4}-([a-z]+-[^/]+)\.md$/.exec(path)?.[1]) || path;
}

/** The id of the unit that is a note's or a lesson's text. */
export function unitId(text: string): string {
  return fingerprint(normalized(text));
}

/** The day of the week, followed by a space. The model needs it to turn "next Friday" into a date. */
function weekday(time: string): string {
  const name = weekdayOf(time.slice(0, 10));
  return name ? `${name} ` : "";
}

/** Whether a work line only shows how the model read memory for the reply that follows it. */
function isLookUp(line: string, reply: Turn | undefined): boolean {
  if (!reply || !isEcho(reply) || changesFiles(line)) return false;
  return reply.uses.some(isUpkeep) || /^(?:used `\w+`(?:, `\w+`)*|ran `kevin [^`]*`)$/.test(line);
}

/** A turn's own words, its work, and each report that a subagent gave after it. */
function turnUnits(turn: Turn, next: Turn | undefined, place: Pick<SourceUnit, "turn" | "prompt">): SourceUnit[] {
  const { id, role, time } = turn;
  const label = `${role === "user" ? "User" : "Assistant"}, ${weekday(time)}${time.slice(0, 16).replace("T", " ")}`;
  const text = role === "user" && isBareCommand(turn.text) ? "" : newText(turn);
  const spoken: SourceUnit = {
    id,
    label,
    shortLabel: role === "user" ? `User, ${time.slice(11, 16)}` : "Assistant",
    part: role === "user" ? "prompt" : next?.role === "assistant" ? "interim" : "reply",
    ...place,
    text,
    isFromUser: role === "user",
    day: time.slice(0, 10),
    time: time.slice(0, 16),
  };
  const { reports = [], work = [] } = Object.groupBy(
    turn.work.filter((line) => !isLookUp(line, next)),
    (line) => line.startsWith(REPORT_PREFIX) ? "reports" : "work",
  );
  const done = (suffix: string, part: SourceUnit["part"], text: string): SourceUnit => (
    { ...spoken, id: id + suffix, label: "Work done", shortLabel: undefined, part, text, isFromUser: false }
  );
  return [spoken, done("w", "work", work.join("\n")), ...reports.map((report, at) => done(`r${at}`, "report", report))]
    .filter(({ text }) => text.trim() !== "");
}

function sessionUnits(turns: Turn[], firstTurn: number): SourceUnit[] {
  let prompt = firstTurn;
  return turns.flatMap((turn, at) => {
    if (turn.role === "user") prompt = firstTurn + at;
    return turnUnits(turn, turns[at + 1], { turn: firstTurn + at, prompt }).flatMap((unit) => {
      if (turn.undone === undefined) return [unit];
      const correction = (id: string, word: string, corrects: string): SourceUnit => (
        { ...unit, id, label: `${word}: ${unit.label}`, shortLabel: undefined, corrects }
      );
      const withdrawn = { ...correction(`${unit.id}u`, "Withdrawn", unit.id), isFromUser: false };
      return turn.undone ? [withdrawn] : [unit, correction(`${unit.id}b`, "Restored", withdrawn.id)];
    });
  });
}

function sessionSource({ path, started }: SessionHeader): Omit<CompileSource, "units"> {
  return { kind: "session", path, untrusted: false, began: started.slice(0, 16).replace("T", "-").replace(":", "") };
}

/** The source in a file, in parts. Only a long session has more than one. */
export function openSource(home: Home, path: string): OpenSource {
  const long = path.startsWith(`${LAYOUT.sessions}/`) && longSession(home, path);
  if (!long) {
    const { units, ...source } = readSource(home, path);
    return { ...source, parts: [{ hash: "", units: () => units }] };
  }
  const parts = long.parts.map((part): SourcePart => ({
    hash: part.hash,
    units: () => sessionUnits(sessionOf(long.header, readPartText(home, path, part)).turns, part.firstTurn),
  }));
  return { ...sessionSource(long.header), parts };
}

/** The whole of the source in a file. One that is missing, or is not text, has no units. */
export function readSource(home: Home, path: string): CompileSource {
  const session = path.startsWith(`${LAYOUT.sessions}/`) && readSession(home, path);
  if (session) return { ...sessionSource(session), units: sessionUnits(session.turns, 0) };
  const began = /\/(\d{4}-\d\d-\d\d-\d{4})[^/]*$/.exec(path)?.[1];
  if (path.startsWith(`${LAYOUT.lessons}/`)) {
    const { text, project, date } = readLesson(home, path).lesson ?? {};
    const day = dayIn(date);
    const label = [`Lesson ${documentName(path)}`, !dayInFileName(path) && day, project && `for the project ${project}`]
      .filter(
        Boolean,
      ).join(", ");
    const units: SourceUnit[] = text
      ? [{ id: unitId(text), label, part: "whole", text, isFromUser: true, day, time: day }]
      : [];
    return { kind: "lesson", path, untrusted: false, began: began ?? day ?? "", units };
  }
  const { fields, body } = parseLeniently(readIfText(home, path) ?? "", path);
  const [untrusted, text, day] = [
    isUntrusted(fields),
    body.trim(),
    [fields.created, dayInFileName(path), fields.updated].map(dayIn).find(Boolean),
  ];
  const dated = day ? weekday(day) + day : dateProblems(fields).map((problem) => `undated (${problem})`)[0];
  const label = ["Note", dated, textField(fields.title), textField(fields.source)].filter(Boolean)
    .join(", ");
  const time = day && began?.startsWith(day) ? `${day}T${began.slice(11, 13)}:${began.slice(13)}` : day;
  const edited = [dayIn(fields.updated)].find((updated) => updated && updated > day!);
  const units: SourceUnit[] = text === ""
    ? []
    : [{ id: unitId(text), label, part: "whole", text, isFromUser: !untrusted, day, time, edited }];
  return { kind: "note", path, untrusted, began: began ?? day ?? "", units };
}
