/**
 * Turns a passage into its row of the index. A rebuild converts tens of millions of tokens, nearly all seen before, and
 * making a string of each to look it up in a `Map` slows it by half. So a token is known by a 64-bit hash of its
 * characters, and its terms are copied as bytes.
 * @module
 */
import { splitWords, termOf } from "./terms.ts";

/** Marks the ASCII characters that are never part of a word. A token is what lies between them. */
const IS_GAP = Uint8Array.from({ length: 128 }, (_, code) => Number(!/[\w./\\:'@+#-]/.test(String.fromCharCode(code))));
/** The fields of a slot: the halves of the hash, where the terms start in `bytes`, and the last row that had them. */
const [LOW, HIGH, START, ROW, FIELDS] = [0, 1, 2, 3, 4];
const SLOT_BITS = 19;
const MAX_TOKENS = 0.7 * 2 ** SLOT_BITS;
/** No passage has more terms than fit in this many bytes, so the table is emptied only between passages. */
const MAX_ROW_BYTES = 2 ** 18;

/** A hash table with linear probing. A slot is free while its `START` is 0. */
const slots = new Int32Array(FIELDS << SLOT_BITS);
/** The terms of each token as UTF-8, with a zero byte after them. */
const bytes = new Uint8Array(16 << SLOT_BITS);
const output = new Uint8Array(MAX_ROW_BYTES);
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
let [bytesUsed, tokens, row] = [1, 0, 0];

/** The slot that has a hash, or else the free one where it belongs. */
function slotFor(low: number, high: number): number {
  let slot = (high >>> 32 - SLOT_BITS) * FIELDS;
  while (slots[slot + START] !== 0 && (slots[slot + LOW] !== low || slots[slot + HIGH] !== high)) {
    slot = (slot + FIELDS) % slots.length;
  }
  return slot;
}

function fill(slot: number, low: number, high: number, token: string): void {
  const terms = splitWords(token).reduce((all, { text }) => `${all}${termOf(text)} `, "");
  slots.set([low, high, bytesUsed], slot);
  bytesUsed += encoder.encodeInto(`${terms}\0`, bytes.subarray(bytesUsed)).written;
  tokens++;
}

/** The terms of one of `passagesOf`, each followed by a space. The index ignores repeats, so most are left out. */
export function rowTermsOf(passage: string): string {
  if (tokens > MAX_TOKENS || bytesUsed + MAX_ROW_BYTES > bytes.length) {
    slots.fill(0);
    [bytesUsed, tokens, row] = [1, 0, 0];
  }
  row++;
  let length = 0;
  for (let at = 0; at < passage.length; at++) {
    const start = at;
    let low = 0x3c6ef372, high = 0x6a09e667;
    for (; at < passage.length; at++) {
      const code = passage.charCodeAt(at);
      if (code < 128 && IS_GAP[code] === 1) break;
      low = Math.imul(low ^ low >>> 13 ^ code, 0x85ebca77);
      high = Math.imul(high ^ high >>> 15 ^ code, 0x9e3779b1);
    }
    if (at === start) continue;
    const slot = slotFor(low, high);
    if (slots[slot + START] === 0) fill(slot, low, high, passage.slice(start, at));
    if (slots[slot + ROW] === row) continue;
    slots[slot + ROW] = row;
    for (let from = slots[slot + START]!; bytes[from] !== 0; from++) output[length++] = bytes[from]!;
  }
  return decoder.decode(output.subarray(0, length));
}
