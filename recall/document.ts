/** A source file as recall sees it, whether it is a session or other markdown. @module */
import { basename } from "path";
import { isWithin } from "../home/disk.ts";
import { KevinError } from "../home/error.ts";
import { MAX_FILE_BYTES } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import type { Redact } from "../home/redaction/mod.ts";
import { withoutPrivate } from "../home/redaction/private.ts";
import { MARKER, WORK } from "../sessions/format.ts";
import { parseSession } from "../sessions/parse.ts";
import { readSessionText } from "../sessions/read.ts";
import { isEcho, type Session, type Turn } from "../sessions/session.ts";
import { type Kind, kindAt } from "./kinds.ts";

/** A stretch of a document that is redacted as one: a turn, a title, a body. */
export interface Section {
  text: string;
  /** The day that it was written, as `2026-05-04`. */
  day: string;
  /** An `echo` asks for or retells what memory already holds. */
  role: "title" | "text" | "echo";
  /** In a session, the index of its turn. */
  turn?: number;
}

/** A document. Nothing in it is redacted yet. */
export interface Document {
  kind: Kind;
  id: string;
  title: string;
  host?: string;
  /** The names of the projects that it belongs to. */
  projects: string[];
  isUntrusted: boolean;
  sections: Section[];
}

/** What reading a document needs. */
export interface Reader {
  home: Home;
  redact: Redact;
  timeZone: string;
}

const DAY = /\d{4}-\d\d-\d\d/;
/** Pasted terminal output has these, and each would run into the word after it. */
// deno-lint-ignore no-control-regex
const COLOUR = /\x1b\[[\d;]*[mK]/g;
const DATE_FIELDS = ["updated", "date", "captured", "created"];
/** Fields that say nothing of a document's subject. */
const BOOKKEEPING = new Set([...DATE_FIELDS, "title", "sources", "hash", "untrusted"]);
const MAX_QUESTION_LENGTH = 240;
const LOOSE_LINE = new RegExp(`\\n(?![>\\r\\n]|## (?:User|Assistant) · |${MARKER}|${WORK})[^\\n]+`, "g");
/** The fields that are picked out of frontmatter which does not parse. */
const RESCUED_FIELD = new RegExp(`^(id|title|project|untrusted|${DATE_FIELDS.join("|")}): *(["']?)(.+)\\2 *$`, "gm");

/** A short question that only memory answered, or nothing yet, has the words of a query and none of the facts. */
function asksMemory({ role, text }: Turn, reply: Turn | undefined): boolean {
  return role === "user" && text.length <= MAX_QUESTION_LENGTH && /[?？]\s*$/.test(text) && (!reply || isEcho(reply));
}

/** Lines that somebody added to a session's file by hand, outside any turn. */
function looseLines(file: string, turns: Turn[]): string {
  const lines = file.slice(file.indexOf("\n---", file.indexOf("session:")) + 1).match(LOOSE_LINE) ?? [];
  return lines.map((line) => line.trim()).filter((line) => !turns.some(({ text }) => text.includes(line))).join("\n");
}

function sessionDocument({ id, host, cwd, started, turns }: Session, file: string): Document {
  const sections = turns.map((turn, at): Section => ({
    text: [turn.text, ...turn.work].join("\n"),
    day: turn.time.slice(0, 10),
    role: isEcho(turn) || asksMemory(turn, turns[at + 1]) ? "echo" : "text",
    turn: at,
  }));
  const loose = looseLines(file, turns);
  if (loose) sections.push({ text: loose, day: DAY.exec(sections.at(-1)?.day ?? started)?.[0] ?? "", role: "text" });
  const named = sections.flatMap(({ text }) => [...text.matchAll(/\bprojects\/([^\s/]+)\//g)].map(([, name]) => name!));
  const title = (turns.find(({ role }) => role === "user") ?? turns[0])?.text ?? "";
  return { kind: "session", id, title, host, projects: [...cwd.split("/"), ...named], isUntrusted: false, sections };
}

async function takeApart(text: string, path: string): Promise<{ fields: Record<string, unknown>; body: string }> {
  if (!/^\s*---/.test(text)) return { fields: {}, body: text };
  const { FrontmatterError, parseMarkdown } = await import("../home/frontmatter.ts");
  try {
    return parseMarkdown(text, path);
  } catch (error) {
    if (!(error instanceof FrontmatterError)) throw error;
    // Broken frontmatter is searched as text, and must not make outside text trusted.
    const head = withoutPrivate(text).trimStart().split(/\n---/, 1)[0]!;
    return {
      fields: Object.fromEntries([...head.matchAll(RESCUED_FIELD)].map(([, key, , value]) => [key, value])),
      body: text,
    };
  }
}

/** The plain values in a field. The depth is bounded because a YAML alias can refer to what holds it. */
function valuesOf(field: unknown, depth = 3): string[] {
  if (typeof field !== "object") return field === undefined ? [] : [String(field)];
  return field === null || depth === 0 ? [] : Object.values(field).flatMap((value) => valuesOf(value, depth - 1));
}

function fieldLines(field: unknown, key: string, depth = 3): string[] {
  if (typeof field !== "object" || field === null || Array.isArray(field) || depth === 0) {
    const values = valuesOf(field).join(", ");
    return values ? [`${key}: ${values}`] : [];
  }
  // A value stays beside its own key, by which redaction knows a password.
  return Object.entries(field).flatMap(([inner, value]) => fieldLines(value, inner, depth - 1));
}

function dayOf(written: string | undefined, fallback: Date, timeZone: string): string {
  const isInstant = written === undefined || /T.*(?:Z|[+-]\d\d:?\d\d)$/.test(written);
  const time = written === undefined ? fallback.getTime() : Date.parse(written);
  if (!isInstant || isNaN(time)) return DAY.exec(written!)![0];
  return Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(timeZone).toPlainDate().toString();
}

async function markdownDocument(reader: Reader, path: string, text: string, modified: Date): Promise<Document> {
  const { fields, body } = await takeApart(text, path);
  const first = (key: string): string | undefined => valuesOf(fields[key])[0];
  const kind = kindAt(path) === "session" ? "note" : kindAt(path);
  const project = kind === "task" || kind === "project" ? path.split("/").slice(1, -1)[0] : undefined;
  const file = basename(path).replace(/\.\w+$/, "");
  const name = /^readme$/i.test(file) ? project ?? file : file;
  // Only the first line can be a title, since a later heading may lie inside `<private>` tags.
  const heading = first("title") ?? /^\s*#{1,3}[ \t]+(\S.*)/.exec(body)?.[1];
  const opening = kind === "note" || kind === "lesson" ? body.trim() || undefined : undefined;
  const isRetired = isWithin(path, `${LAYOUT.lessons}/retired`);
  const written = DATE_FIELDS.map(first).find((value) => DAY.test(value ?? "")) ?? DAY.exec(path)?.[0];
  const day = dayOf(written, modified, reader.timeZone);
  const facts = Object.entries(fields).flatMap(([key, value]) => BOOKKEEPING.has(key) ? [] : fieldLines(value, key));
  return {
    kind,
    id: first("id") ?? name,
    title: (isRetired ? "Retired: " : "") + (heading ?? opening ?? name),
    host: first("host"),
    projects: [...project ? [project] : [], ...valuesOf(fields.project), ...valuesOf(fields.projects)],
    isUntrusted: /^(?:true|yes)\b/i.test(first("untrusted") ?? ""),
    sections: [
      { text: [heading ?? "", name, ...valuesOf(fields.aliases)].join("\n"), day, role: "title" },
      { text: body, day, role: "text" },
      { text: facts.join("\n"), day, role: "text" },
    ],
  };
}

/** The document in a file. Throws a `KevinError` that says why, when it cannot be searched. */
export async function readDocument(reader: Reader, path: string, info: Deno.FileInfo): Promise<Document> {
  if (info.size > MAX_FILE_BYTES) throw new KevinError(`it is over ${MAX_FILE_BYTES >> 20} MiB. Split it`);
  const text = readSessionText(reader.home, path)?.replace(COLOUR, "") ?? "";
  const session = kindAt(path) === "session" ? parseSession(text, path) : undefined;
  if (session) return sessionDocument(session, text);
  // This is how UTF-16 starts when it is read as UTF-8.
  if (/^\uFFFD{2}|^.?\0.\0/s.test(text)) throw new KevinError("it is not UTF-8 text. Save it as UTF-8");
  return await markdownDocument(reader, path, text.replace(/\r\n?/g, "\n"), info.mtime ?? new Date());
}
