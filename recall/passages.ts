/**
 * Splits text into passages. A passage is one row of the index: a short turn, or about a paragraph of a longer text.
 * @module
 */
import type { Section } from "./document.ts";

const MAX_LENGTH = 800;
/** Where to end a passage, the best place first. */
const BREAKS = ["\n#", "\n\n", "\n", ". ", "。", " "];

/** Splits a redacted section into passages that cover all of it. */
export function passagesOf(text: string): string[] {
  const passages: string[] = [];
  let start = 0;
  while (text.length - start > MAX_LENGTH) {
    const from = start + MAX_LENGTH / 2;
    const tail = text.slice(from, start + MAX_LENGTH);
    const at = BREAKS.map((mark) => tail.lastIndexOf(mark)).find((index) => index >= 0);
    const end = at === undefined ? from + tail.replace(/[\uD800-\uDBFF]$/, "").length : from + at + 1;
    // Chinese is indexed as pairs of characters, so a cut inside a run repeats one character to keep the pair.
    passages.push(text.slice(start, end) + (at === undefined ? String.fromCodePoint(text.codePointAt(end)!) : ""));
    start = end;
  }
  return [...passages, text.slice(start)];
}

/** What ranking needs to know of a passage without reading it. */
export interface Shape {
  length: number;
  role: Section["role"];
  /** Whether the passage is the first of its section. */
  isFirst: boolean;
}

const ROLES: Section["role"][] = ["text", "title", "echo", "outdated", "fields"];
const LENGTH_STEP = 64;
const IS_FIRST = 16;

/** Every shape, indexed by the character code of its `shapeCode`. */
export const SHAPES: Shape[] = Array.from({ length: (ROLES.length + 1) * 32 }, (_, code) => ({
  length: (code % 16 + 0.5) * LENGTH_STEP,
  isFirst: (code & IS_FIRST) !== 0,
  role: ROLES[(code >> 5) - 1] ?? "text",
}));

/** The role of a passage. `shapes` has the code of each passage of the document. */
export function roleAt(shapes: string, passage: number): Section["role"] {
  return SHAPES[shapes.charCodeAt(passage)]?.role ?? "text";
}

/** Encodes a shape as one character. */
export function shapeCode({ length, role, isFirst }: Shape): string {
  return String.fromCharCode(
    (ROLES.indexOf(role) + 1) * 32 + (isFirst ? IS_FIRST : 0) + Math.floor(length / LENGTH_STEP),
  );
}

/** A passage's section and its index within that section. */
export function locatePassage(shapes: string, passage: number): { section: number; piece: number } {
  let section = -1, first = 0;
  for (let at = 0; at <= passage; at++) {
    if ((shapes.charCodeAt(at) & IS_FIRST) === 0) continue;
    section++;
    first = at;
  }
  return { section, piece: passage - first };
}
