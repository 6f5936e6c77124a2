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

/** Returns a function that lists the places where these strings may start. Confirm each with `isHashOf`. */
export function candidateFinder<T extends HashedString>(strings: T[]): (codes: Uint16Array) => [number, T][] {
  const byWidth = Map.groupBy(strings, ({ anchor, length }) => anchor === undefined ? length : anchorWidth(length));
  const passes = [...byWidth].map(([width, group]) => {
    const byAnchor = Array<{ string: T; weight: number }[] | null>(1 << ANCHOR_BITS).fill(null);
    for (const string of group) {
      (byAnchor[string.anchor ?? anchorOf(string.rollingHash)] ??= []).push({
        string,
        weight: weightOf(string.length),
      });
    }
    return { width, weight: weightOf(width), byAnchor };
  });
  return (codes) => {
    const prefixes = prefixHashes(codes);
    const candidates: [number, T][] = [];
    for (const { width, weight, byAnchor } of passes) {
      for (let start = 0; start + width <= codes.length; start++) {
        const anchored = byAnchor[anchorOf(windowHash(prefixes, start, width, weight))];
        if (!anchored) continue;
        for (const { string, weight } of anchored) {
          const fits = start + string.length <= codes.length;
          if (fits && windowHash(prefixes, start, string.length, weight) === string.rollingHash) {
            candidates.push([start, string]);
          }
        }
      }
    }
    return candidates;
  };
}
