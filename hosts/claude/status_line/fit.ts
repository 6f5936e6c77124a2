import type { Piece } from "./paint.ts";
import { cut, width } from "./width.ts";

/** Something on a line that is shown whole or not at all. */
export interface Part {
  /** What stands between it and the part before. */
  gap: string;
  pieces: Piece[];
  /** The lowest is dropped first. */
  importance: number;
}

function joined(parts: Part[]): Piece[] {
  return parts.flatMap(({ gap, pieces }, index): Piece[] =>
    index > 0 ? [{ text: gap, tone: gap.trim() ? "quiet" : undefined }, ...pieces] : pieces
  );
}

/** A line within `columns`. The least important parts go first, and the last one left is cut short. */
export function fit(parts: Part[], columns: number): Piece[] {
  const pieces = joined(parts);
  if (width(pieces.map(({ text }) => text).join("")) <= columns) return pieces;
  if (parts.length > 1) {
    const least = parts.reduce((least, part) => part.importance < least.importance ? part : least);
    return fit(parts.filter((part) => part !== least), columns);
  }
  return pieces.map((piece) => {
    const text = cut(piece.text, columns);
    columns -= width(text);
    return { ...piece, text };
  });
}
