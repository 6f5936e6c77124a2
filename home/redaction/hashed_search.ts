/** Searches a text for strings of which only hashes are known. @module */
import { sha256 } from "../hash.ts";

const BASE = 0x01000193;
/** An anchor has few bits, so that it says little about how its string starts. */
const ANCHOR_BITS = 10;
/** Anchors share these few widths, because the search makes one pass for each width. */
const ANCHOR_WIDTHS = [8, 3, 1];

/** The hashes of a string. They do not hold the string, but a guess can be tested against them. */
export interface HashedString {
  length: number;
  /** A 16-bit hash of the string, by which to find candidates. */
  rollingHash: number;
  /** A shorter hash of its first few units. Without one, the string needs a pass for its own length. */
  anchor?: number;
  salt: string;
  /** The SHA-256 of the salt and the string, by which to confirm a candidate. */
  digest: string;
}

/** A string's UTF-16 units. */
export function codesOf(text: string): Uint16Array {
  const codes = new Uint16Array(text.length);
  for (let at = 0; at < text.length; at++) codes[at] = text.charCodeAt(at);
  return codes;
}

/** The hash of each prefix, from which that of any window follows in constant time. */
function prefixHashes(codes: Uint16Array): Int32Array {
  const hashes = new Int32Array(codes.length + 1);
  for (let at = 0, hash = 0; at < codes.length; at++) hashes[at + 1] = hash = (Math.imul(hash, BASE) + codes[at]!) | 0;
  return hashes;
}

function weightOf(width: number): number {
  let weight = 1;
  for (let step = 0; step < width; step++) weight = Math.imul(weight, BASE);
  return weight;
}

function windowHash(prefixes: Int32Array, start: number, width: number, weight: number): number {
  return Math.imul(prefixes[start + width]! - Math.imul(prefixes[start]!, weight), 0x9e3779b1) >>> 16;
}

const anchorOf = (rollingHash: number): number => rollingHash >>> (16 - ANCHOR_BITS);
const anchorWidth = (length: number): number => ANCHOR_WIDTHS.find((width) => width <= length)!;

/** Hashes a string with a new salt. */
export async function hashString(text: string): Promise<Required<HashedString>> {
  const [prefixes, salt] = [prefixHashes(codesOf(text)), crypto.randomUUID()];
  const hashOfFirst = (width: number): number => windowHash(prefixes, 0, width, weightOf(width));
  return {
    length: text.length,
    rollingHash: hashOfFirst(text.length),
    anchor: anchorOf(hashOfFirst(anchorWidth(text.length))),
    salt,
    digest: await sha256(salt + text),
  };
}

/** Whether this is the string that was hashed. */
export async function isHashOf({ length, salt, digest }: HashedString, text: string): Promise<boolean> {
  return length === text.length && await sha256(salt + text) === digest;
}

/** The strings whose anchors have one width. */
interface Pass<T> {
  width: number;
  /** In the order of their anchors. Those with anchor `a` are from `firsts[a]` up to `firsts[a + 1]`. */
  strings: T[];
  firsts: Int32Array;
  /** For each string its length, that length's weight, and its rolling hash. */
  numbers: Int32Array;
}

function passOf<T extends HashedString>(width: number, group: T[]): Pass<T> {
  const anchor = (string: T): number => string.anchor ?? anchorOf(string.rollingHash);
  const strings = group.toSorted((a, b) => anchor(a) - anchor(b));
  const firsts = new Int32Array((1 << ANCHOR_BITS) + 1).fill(strings.length);
  for (let at = strings.length - 1; at >= 0; at--) firsts.fill(at, 0, anchor(strings[at]!) + 1);
  const numbers = Int32Array.from(
    strings.flatMap(({ length, rollingHash }) => [length, weightOf(length), rollingHash]),
  );
  return { width, strings, firsts, numbers };
}

function search<T>({ width, strings, firsts, numbers }: Pass<T>, prefixes: Int32Array, found: [number, T][]): void {
  const weight = weightOf(width);
  for (let start = 0; start + width < prefixes.length; start++) {
    const anchor = anchorOf(windowHash(prefixes, start, width, weight));
    for (let at = firsts[anchor]!, end = firsts[anchor + 1]!; at < end; at++) {
      const length = numbers[3 * at]!;
      if (start + length >= prefixes.length) continue;
      if (windowHash(prefixes, start, length, numbers[3 * at + 1]!) === numbers[3 * at + 2]) {
        found.push([start, strings[at]!]);
      }
    }
  }
}

/** Returns a function that lists the places where these strings may start. Confirm each with `isHashOf`. */
export function candidateFinder<T extends HashedString>(strings: T[]): (codes: Uint16Array) => [number, T][] {
  const byWidth = Map.groupBy(strings, ({ anchor, length }) => anchor === undefined ? length : anchorWidth(length));
  const passes = [...byWidth].map(([width, group]) => passOf(width, group));
  return (codes) => {
    const [prefixes, found] = [prefixHashes(codes), [] as [number, T][]];
    for (const pass of passes) search(pass, prefixes, found);
    return found;
  };
}
