const BYTES = new Uint8Array(8);
const HALVES = new DataView(BYTES.buffer);

/** A fast, synchronous hash of a text, as 16 hex digits. It is not cryptographic. */
export function fingerprint(text: string): string {
  let [high, low] = [0x6a09e667, 0x3c6ef372];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    high = Math.imul(high ^ code, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low ^ code, 0x85ebca77);
    low ^= low >>> 13;
  }
  HALVES.setInt32(0, Math.imul(high, 0xc2b2ae3d));
  HALVES.setInt32(4, Math.imul(low, 0xc2b2ae3d));
  return BYTES.toHex();
}

/** Hashes only the length and both ends of a long text, so that its cost does not grow with the text. */
export function roughFingerprint(text: string): string {
  return fingerprint(text.length <= 512 ? text : text.length + text.slice(0, 256) + text.slice(-256));
}

/**
 * Hashes bytes many times faster than `fingerprint` does text, in four lanes that the processor runs at once. The bytes
 * must start their buffer.
 */
export function bytesFingerprint(bytes: Uint8Array): string {
  const words = new Int32Array(bytes.buffer, 0, (bytes.length >> 4) * 4);
  let a = 1, b = 2, c = 3, d = 4;
  for (let at = 0; at < words.length; at += 4) {
    a = Math.imul(a ^ a >>> 15 ^ words[at]!, 0x9e3779b1);
    b = Math.imul(b ^ b >>> 15 ^ words[at + 1]!, 0x9e3779b1);
    c = Math.imul(c ^ c >>> 15 ^ words[at + 2]!, 0x9e3779b1);
    d = Math.imul(d ^ d >>> 15 ^ words[at + 3]!, 0x9e3779b1);
  }
  return fingerprint(`${a} ${b} ${c} ${d} ${bytes.length} ${bytes.subarray(words.byteLength)}`);
}
