/** Turns a session, or one part of a long one, into the structure that recall indexes. @module */
import type { Home } from "../home/home.ts";
import { LINE_PREFIXES, MARKER_PREFIX } from "../sessions/format.ts";
import { sessionOf } from "../sessions/parse.ts";
import { type LongSession, readPartText } from "../sessions/parts.ts";
import { isEcho } from "../sessions/retelling.ts";
import { projectsOf, type SessionHeader, type Turn } from "../sessions/session.ts";
import type { Document, Section } from "./document.ts";

/** Matches the colour codes in pasted terminal output, which would otherwise become part of the next word. */
// deno-lint-ignore no-control-regex
const COLOUR_CODE = /\x1b\[[\d;]*[mK]/g;
const MAX_QUESTION_LENGTH = 240;
const LINE_OUTSIDE_TURN = new RegExp(
  `\\n(?![>\\r\\n]|## (?:User|Assistant) · |${MARKER_PREFIX}|${Object.values(LINE_PREFIXES).join("|")})[^\\n]+`,
  "g",
);

/**
 * Whether a turn is a short question that was answered from memory, or not at all. It has a query's words but no facts.
 */
function isQuestionToMemory({ role, text }: Turn, reply: Turn | undefined): boolean {
  return role === "user" && text.length <= MAX_QUESTION_LENGTH && /[?？]\s*$/.test(text) && (!reply || isEcho(reply));
}

/** Lines that somebody added to a session's file by hand, outside any turn. */
function linesOutsideTurns(body: string, turns: Turn[]): string {
  const lines = body.match(LINE_OUTSIDE_TURN) ?? [];
  return lines.map((line) => line.trim()).filter((line) => !turns.some(({ text }) => text.includes(line))).join("\n");
}

/** A text without a terminal's colour codes. */
export function withoutColours(text: string): string {
  return text.replace(COLOUR_CODE, "");
}

/** The document for a session's text. `place` says where in a long session the text is. */
export function sessionDocument(
  header: SessionHeader,
  text: string,
  place = { isFirst: true, isLast: true, firstTurn: 0 },
): Document {
  const { id, host, cwd, project, started } = header;
  const { title: name, turns: all } = sessionOf(header, text);
  const turns = all.map((turn, at) => ({ turn, index: place.firstTurn + at })).filter(({ turn }) => !turn.undone);
  // The last turn of a part is followed by the prompt that starts the next.
  const asksMemory = (turn: Turn, reply?: Turn): boolean =>
    (!!reply || place.isLast) && isQuestionToMemory(turn, reply);
  const sections = turns.map(({ turn, index }, at): Section => ({
    text: [turn.text, ...turn.work].join("\n"),
    day: turn.time.slice(0, 10),
    time: Date.parse(turn.time),
    role: isEcho(turn) || asksMemory(turn, turns[at + 1]?.turn) ? "echo" : "text",
    turn: index,
    isReply: turn.role === "assistant",
    said: turn.work.length > 0 ? turn.text : undefined,
  }));
  const body = place.isFirst ? text.slice(text.indexOf("\n---", text.indexOf("session:")) + 1) : text;
  const added = `${name ?? ""}\n${linesOutsideTurns(body, all)}`.trim();
  const day = /\d{4}-\d\d-\d\d/.exec(sections.at(-1)?.day ?? started)?.[0] ?? "";
  if (added) sections.push({ text: added, day, role: "text" });
  const named = sections.flatMap(({ text }) => [...text.matchAll(/\bprojects\/([^\s/]+)\//g)].map(([, name]) => name!));
  return {
    kind: "session",
    id,
    title: name ?? (turns.find(({ turn }) => turn.role === "user") ?? turns[0])?.turn.text ?? "",
    isNamed: name !== undefined,
    host,
    projects: [...projectsOf({ ...header, turns: all }), ...cwd.split("/"), ...named],
    isLinked: Boolean(project),
    sources: [],
    isUntrusted: false,
    sections,
  };
}

/** The document for one part of a long session. Its title is what the session's would be with no other part. */
export function readSessionPart(home: Home, { header, parts }: LongSession, at: number): Document {
  const part = parts[at];
  const text = part ? withoutColours(readPartText(home, header.path, part)) : "";
  return sessionDocument(header, text, { isFirst: at === 0, isLast: !parts[at + 1], firstTurn: part?.firstTurn ?? 0 });
}
