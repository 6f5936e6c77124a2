import type { Background } from "./theme.ts";

/** The kind of a piece of text, which decides its colour. */
export type Tone = "model" | "folder" | "branch" | "money" | "quiet" | "good" | "warning" | "danger";

/** A run of text in one style. */
export interface Piece {
  text: string;
  tone?: Tone;
  /** The URL that a click opens. */
  link?: string;
}

/** Indexes into the 256-colour palette. The first 16 are avoided, because they differ between terminals. */
const PALETTES: Record<Background, Record<Tone, number>> = {
  dark: { model: 183, folder: 117, branch: 151, money: 222, quiet: 246, good: 114, warning: 215, danger: 210 },
  light: { model: 91, folder: 25, branch: 23, money: 94, quiet: 241, good: 28, warning: 130, danger: 160 },
};

/** Joins pieces into a line with colours and links. Without a `background`, the line has no escape sequences. */
export function paint(pieces: Piece[], background: Background | undefined): string {
  return pieces.map(({ text, tone, link }) => {
    if (!background || !text) return text;
    const coloured = tone ? `\x1b[38;5;${PALETTES[background][tone]}m${text}\x1b[0m` : text;
    return link ? `\x1b]8;;${link}\x07${coloured}\x1b]8;;\x07` : coloured;
  }).join("");
}
