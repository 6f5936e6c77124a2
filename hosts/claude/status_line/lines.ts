/** What the status line says, before it is fitted and coloured. @module */
import { oneLine } from "../../../home/text.ts";
import type { Limit, Status } from "./payload.ts";
import type { Part } from "./fit.ts";
import type { Piece, Tone } from "./paint.ts";
import { cut } from "./width.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const BAR_CELLS = 10;
const NAME_CELLS = 48;
const DIVIDER = " │ ";

/** A part, or none when it has no text. */
function part(importance: number, gap: string, ...pieces: Piece[]): Part[] {
  return pieces.some(({ text }) => text) ? [{ importance, gap, pieces }] : [];
}

function name(text: string | undefined): string {
  return cut(oneLine(text ?? ""), NAME_CELLS);
}

function fileUrl(path: string): string {
  return `file://${path.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;
}

/** Line one: who is working, and where. */
export function placeLine({ model, effort, folder }: Status, emoji: string, branch: string | undefined): Part[] {
  return [
    ...part(3, "", { text: name(emoji) }),
    ...part(5, " ", { text: name(model), tone: "model" }),
    ...model && effort ? part(1, " ", { text: `(${name(effort)})`, tone: "quiet" }) : [],
    ...folder
      ? part(4, DIVIDER, {
        text: name(folder.split("/").findLast(Boolean) ?? folder),
        tone: "folder",
        link: fileUrl(folder),
      })
      : [],
    ...branch ? part(2, DIVIDER, { text: `⎇ ${name(branch)}`, tone: "branch" }) : [],
  ];
}

function share(percent: number): Piece & { tone: Tone } {
  const shown = Math.round(percent);
  return { text: `${shown}%`, tone: shown >= 90 ? "danger" : shown >= 70 ? "warning" : "good" };
}

function bar(percent: number): Piece[] {
  const filled = Math.round(percent / 100 * BAR_CELLS);
  return [
    { text: "█".repeat(filled), tone: share(percent).tone },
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

function limit(importance: number, gap: string, used: Limit | undefined, now: number): Part[] {
  if (!used) return [];
  const left = (used.resetsAt ?? now) - now;
  const reset: Piece = { text: left > 0 ? ` ↻ ${countdown(left)}` : "", tone: "quiet" };
  return part(importance, gap, share(used.percent), reset);
}

/** Line two: what the session has used. `now` is in milliseconds since the epoch. */
export function usageLine({ contextPercent, dollars, elapsedMs, fiveHour, weekly }: Status, now: number): Part[] {
  const context = Math.min(100, contextPercent ?? 0);
  const rate = dollars && elapsedMs && elapsedMs >= 1 ? `($${(dollars * HOUR / elapsedMs).toFixed(2)}/h)` : "";
  return [
    ...part(4, "", ...bar(context)),
    ...part(7, " ", share(context)),
    ...part(5, DIVIDER, { text: dollars === undefined ? "" : `$${dollars.toFixed(2)}`, tone: "money" }),
    ...part(1, " ", { text: rate, tone: "quiet" }),
    ...part(2, DIVIDER, { text: elapsedMs === undefined ? "" : elapsed(elapsedMs) }),
    ...limit(6, DIVIDER, fiveHour, now),
    ...limit(3, fiveHour ? " · " : DIVIDER, weekly, now),
  ];
}
