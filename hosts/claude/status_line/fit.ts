import type { Piece } from "./paint.ts";
import { cutToWidth, width } from "./width.ts";

/** A part of a line, which is dropped as a whole when the line is too long. */
export interface Part {
  /** The separator between this part and the one before it. */
  gap: string;
  pieces: Piece[];
  /** The part with the lowest importance is dropped first. */
  importance: number;
}

function joinParts(parts: Part[]): Piece[] {
  return parts.flatMap(({ gap, pieces }, index): Piece[] =>
    index > 0 ? [{ text: gap, tone: gap.trim() ? "quiet" : undefined }, ...pieces] : pieces
  );
}

/** Fits a line into `columns` by dropping its least important parts. If one part is still too long, it is cut. */
export function fit(parts: Part[], columns: number): Piece[] {
  const pieces = joinParts(parts);
  if (width(pieces.map(({ text }) => text).join("")) <= columns) return pieces;
  if (parts.length > 1) {
    const least = parts.reduce((least, part) => part.importance < least.importance ? part : least);
    return fit(parts.filter((part) => part !== least), columns);
  }
  return pieces.map((piece) => {
    const text = cutToWidth(piece.text, columns);
    columns -= width(text);
    return { ...piece, text };
  });
}
