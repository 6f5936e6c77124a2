/**
 * The text of a session file: frontmatter, then blocks that each end with a marker.
 *
 * ```md
 * ## User · 2026-05-04 09:30:12 +08:00
 *
 * > Water the basil.
 * <!-- kevin id=3f2a91c07b1e4d55 read=5120:9f2c01 -->
 * ```
 *
 * Every line of a turn is quoted, so nothing in it can pass for a heading or a marker, and an open code fence ends
 * with its turn.
 * @module
 */
import type { SessionHeader, Turn } from "./session.ts";

/** What a block's marker records. */
export interface BlockMarker {
  id: string;
  /** The cursor: how far the transcript has been read once this block is stored. */
  read?: string;
  /** Kevin's tools and the skills in a work block, with commas between them. */
  uses?: string;
  /** The linked projects that a work block was on, as `joinProjects` writes them. */
  projects?: string;
  /**
   * Set on an early reply (see `capture/early_reply.ts`). It is the number of prompts that may still come before that
   * reply's row in the transcript.
   */
  early?: string;
  /** Set on a block that is only a marker. It is the id of the early reply that this transcript row matched. */
  confirms?: string;
  /** Set on a reply that follows a read of memory. It says which sentences retell that (see `retelling.ts`). */
  retold?: string;
  /** Set on a rewind: the ids of the turns that it took back, and of those that it returned to, with commas. */
  undone?: string;
  restored?: string;
  /** Set on a title. It is a short hash of the host's name for the session, so the text can be edited. */
  named?: string;
}

/** One append to a session file. */
export type Block =
  | { kind: Turn["role"]; mark: BlockMarker; time: string; text: string }
  | { kind: keyof typeof LINE_PREFIXES; mark: BlockMarker; text: string }
  | { kind: "mark"; mark: BlockMarker };

/** The start of a marker line. */
export const MARKER_PREFIX = "<!-- kevin ";

/** The start of each kind of block that is one line. */
export const LINE_PREFIXES = { work: "Work: ", title: "Session named: ", rewind: "Rewind: the user has undone " };

/** The start of a work line's text when it is a subagent's final report. */
export const REPORT_PREFIX = "a subagent reported: ";

/** Whether a work line's text lists a changed file. */
export function changesFiles(work: string): boolean {
  return /(?:^|; )changed `/.test(work);
}

/** A turn's heading, with its role and the three parts of its time. */
export const HEADING = /\n## (User|Assistant) · (\S+) (\S+) (\S+)[ \t]*(?=\n)/g;

/** A turn's text as quoted lines. A CR would not survive git's line ends, and a NUL would make the file binary. */
export function quote(text: string): string {
  if (text !== "" && !/[\r\n\0&]/.test(text)) return `> ${text}`;
  const escaped = text.replace(/[\r\0]|&(?=#(?:0|13|38);)/g, (character) => `&#${character.charCodeAt(0)};`);
  return `> ${escaped.replaceAll("\n", "\n> ")}`.replace(/(?<![^\n])> (?![^\n])/g, ">");
}

/** The text that `quote` was given. */
export function unquote(lines: string): string {
  const text = `\n${lines}`.replace(/\n> ?/g, "\n").slice(1);
  return text.includes("&#") ? text.replace(/&#(0|13|38);/g, (_, code) => String.fromCharCode(Number(code))) : text;
}

/** Joins projects' names for a marker, which has no room for spaces. */
export function joinProjects(projects: string[]): string {
  return projects.map((name) => name.replace(/[ ,%>]/g, encodeURIComponent)).join(",");
}

/** The names that `joinProjects` was given. */
export function splitProjects(joined: string): string[] {
  return joined.split(",").map((name) => name.replace(/%(?:20|2C|25|3E)/g, decodeURIComponent));
}

/** The frontmatter that a session file begins with. */
export function formatHeader({ id, host, started, cwd, project }: Omit<SessionHeader, "path">): string {
  const place = `cwd: ${JSON.stringify(cwd)}\n${project ? `project: ${JSON.stringify(project)}\n` : ""}`;
  return `---\nsession: ${JSON.stringify(id)}\nhost: ${host}\nstarted: ${started}\n${place}---\n`;
}

/** A block's text, to append to a session file. */
export function formatBlock(block: Block): string {
  let marker = MARKER_PREFIX;
  for (const key in block.mark) {
    if (block.mark[key as keyof BlockMarker]) marker += `${key}=${block.mark[key as keyof BlockMarker]} `;
  }
  marker += "-->\n";
  if (block.kind === "mark") return `\n${marker}`;
  if (!("time" in block)) return `\n${LINE_PREFIXES[block.kind]}${block.text}\n${marker}`;
  const time = `${block.time.slice(0, 10)} ${block.time.slice(11, 19)} ${block.time.slice(19)}`;
  return `\n## ${block.kind === "user" ? "User" : "Assistant"} · ${time}\n\n${quote(block.text)}\n${marker}`;
}
