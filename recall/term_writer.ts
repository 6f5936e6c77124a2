/**
 * Turns whole texts into terms, quickly. Nearly every piece of a text has been seen before, so a piece is known by two
 * hashes of its characters and its terms are copied from a table. A `Map` of strings takes five times as long.
 * @module
 */
import { termOf, type Word, wordsOf } from "./terms.ts";

const BYTES_A_SLOT = 16;
const ENCODER = new TextEncoder();
const DECODER = new TextDecoder();

/** Marks the ASCII characters that are never part of a word. */
const GAPS = Uint8Array.from({ length: 128 }, (_, code) => Number(!/[\w./\\:'@+#-]/.test(String.fromCharCode(code))));

/** Makes a function that gives, as UTF-8, the terms of a text's wanted words, each followed by a space. */
function termWriter(slotBits: number, isWanted: (word: Word) => boolean): (text: string) => Uint8Array {
  const count = 2 ** slotBits;
  /** Four numbers a slot: the two hashes, and where the terms start and end in `table`. An empty one ends at 0. */
  const slots = new Int32Array(count * 4);
  const table = new Uint8Array(count * BYTES_A_SLOT);
  let [used, filled] = [1, 0];
  let output = new Uint8Array(4096);

  const slotFor = (low: number, high: number): number => {
    let slot = (high >>> (32 - slotBits)) * 4;
    while (slots[slot + 3] !== 0 && (slots[slot] !== low || slots[slot + 1] !== high)) slot = (slot + 4) % slots.length;
    return slot;
  };
  const learn = (piece: string, low: number, high: number): number => {
    const terms = wordsOf(piece).reduce((all, word) => isWanted(word) ? `${all}${termOf(word.text)} ` : all, "");
    if (++filled > count * 0.7 || used + terms.length * 3 > table.length) {
      slots.fill(0);
      [used, filled] = [1, 1];
    }
    const slot = slotFor(low, high);
    slots.set([low, high, used, used += ENCODER.encodeInto(terms, table.subarray(used)).written], slot);
    return slot;
  };

  return (text) => {
    let length = 0;
    for (let at = 0; at < text.length; at++) {
      const start = at;
      let low = 0x3c6ef372, high = 0x6a09e667;
      for (; at < text.length; at++) {
        const code = text.charCodeAt(at);
        if (code < 128 && GAPS[code] === 1) break;
        low = Math.imul(low ^ (low >>> 13) ^ code, 0x85ebca77);
        high = Math.imul(high ^ (high >>> 15) ^ code, 0x9e3779b1);
      }
      if (at === start) continue;
      let slot = slotFor(low, high);
      if (slots[slot + 3] === 0) slot = learn(text.slice(start, at), low, high);
      const from = slots[slot + 2]!, to = slots[slot + 3]!;
      if (length + to - from > output.length) output = new Uint8Array(output.buffer.transfer(2 * (length + to - from)));
      for (let byte = from; byte < to; byte++) output[length++] = table[byte]!;
    }
    return output.subarray(0, length);
  };
}

const allBytesOf = termWriter(19, () => true);
// A search reads few passages, and each page of a large table costs a fault when it is first touched.
const shownBytesOf = termWriter(15, () => true);
const plainBytesOf = termWriter(15, ({ form }) => form === "plain");

/** All the terms of a passage, each followed by a space. */
export function termsOf(text: string): string {
  return DECODER.decode(allBytesOf(text));
}

/** The same as `termsOf`, for the little text that one search shows. */
export function shownTermsOf(text: string): string {
  return DECODER.decode(shownBytesOf(text));
}

/** The terms of a passage's own words, in order, each followed by a space. */
export function plainTermsOf(text: string): string {
  return DECODER.decode(plainBytesOf(text));
}
