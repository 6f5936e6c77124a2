/** The content of the status line, before it is fitted and coloured. @module */
import { oneLine } from "../../../home/text.ts";
import type { Part } from "./fit.ts";
import type { Piece, Tone } from "./paint.ts";
import type { RateLimit, SessionStatus } from "./payload.ts";
import { cutToWidth } from "./width.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const BAR_CELLS = 10;
const NAME_CELLS = 48;
const DIVIDER = " │ ";

/** A list of one part, or an empty list when the pieces have no text. */
function part(importance: number, gap: string, ...pieces: Piece[]): Part[] {
  return pieces.some(({ text }) => text) ? [{ importance, gap, pieces }] : [];
}

function shortName(text: string | undefined): string {
  return cutToWidth(oneLine(text ?? ""), NAME_CELLS);
}

function fileUrl(path: string): string {
  return `file://${path.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;
}

/** The first line, with the agent's emoji, the model, the folder and the branch. */
export function locationLine(
  { model, effort, folder }: SessionStatus,
  emoji: string,
  branch: string | undefined,
): Part[] {
  return [
    ...part(3, "", { text: shortName(emoji) }),
    ...part(5, " ", { text: shortName(model), tone: "model" }),
    ...model && effort ? part(1, " ", { text: `(${shortName(effort)})`, tone: "quiet" }) : [],
    ...folder
      ? part(4, DIVIDER, {
        text: shortName(folder.split("/").findLast(Boolean) ?? folder),
        tone: "folder",
        link: fileUrl(folder),
      })
      : [],
    ...branch ? part(2, DIVIDER, { text: `⎇ ${shortName(branch)}`, tone: "branch" }) : [],
  ];
}

function percentPiece(percent: number): Piece & { tone: Tone } {
  const shown = Math.round(percent);
  return { text: `${shown}%`, tone: shown >= 90 ? "danger" : shown >= 70 ? "warning" : "good" };
}

function bar(percent: number): Piece[] {
  const filled = Math.round(percent / 100 * BAR_CELLS);
  return [
    { text: "█".repeat(filled), tone: percentPiece(percent).tone },
    { text: "░".repeat(BAR_CELLS - filled), tone: "quiet" },
  ];
}

function elapsed(ms: number): string {
  if (ms < MINUTE) return `${Math.floor(ms / 1000)}s`;
  const minutes = `${Math.floor(ms % HOUR / MINUTE)}m`;
  return ms < HOUR ? minutes : `${Math.floor(ms / HOUR)}h ${minutes}`;
}

function countdown(ms: number): string {
  if (ms < HOUR) return `${Math.min(59, Math.ceil(ms / MINUTE))}m`;
  return ms < DAY ? `${Math.min(23, Math.round(ms / HOUR))}h` : `${Math.round(ms / DAY)}d`;
}

function limitPart(importance: number, gap: string, used: RateLimit | undefined, now: number): Part[] {
  if (!used) return [];
  const left = (used.resetsAt ?? now) - now;
  const reset: Piece = { text: left > 0 ? ` ↻ ${countdown(left)}` : "", tone: "quiet" };
  return part(importance, gap, percentPiece(used.percent), reset);
}

/** The second line, with context use, cost, time and rate limits. `now` is in milliseconds since the epoch. */
export function usageLine(
  { contextPercent, dollars, elapsedMs, fiveHour, weekly }: SessionStatus,
  now: number,
): Part[] {
  const context = Math.min(100, contextPercent ?? 0);
  const rate = dollars && elapsedMs && elapsedMs >= 1 ? `($${(dollars * HOUR / elapsedMs).toFixed(2)}/h)` : "";
  return [
    ...part(4, "", ...bar(context)),
    ...part(7, " ", percentPiece(context)),
    ...part(5, DIVIDER, { text: dollars === undefined ? "" : `$${dollars.toFixed(2)}`, tone: "money" }),
    ...part(1, " ", { text: rate, tone: "quiet" }),
    ...part(2, DIVIDER, { text: elapsedMs === undefined ? "" : elapsed(elapsedMs) }),
    ...limitPart(6, DIVIDER, fiveHour, now),
    ...limitPart(3, fiveHour ? " · " : DIVIDER, weekly, now),
  ];
}
