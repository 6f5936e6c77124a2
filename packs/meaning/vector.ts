/** A text's meaning as a direction, with one byte for each dimension. @module */

export const DIMENSIONS = 384;
/** The size of a vector's signs, which have one bit for each dimension. */
export const SIGN_BYTES = DIMENSIONS / 8;

export type Vector = Int8Array;

/** Scales values to fill a byte each. Only their direction matters. */
export function quantise(values: Float32Array): Vector {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), Number.MIN_VALUE);
  return Int8Array.from(values, (value) => Math.round(127 * value / largest));
}

/** The cosine of two vectors: 1 for the same meaning, and about 0 for unrelated texts. */
export function cosine(a: Vector, b: Vector): number {
  let product = 0, squareA = 0, squareB = 0;
  for (let at = 0; at < DIMENSIONS; at++) {
    const x = a[at]!, y = b[at]!;
    product += x * y;
    squareA += x * x;
    squareB += y * y;
  }
  return product / Math.sqrt(squareA * squareB) || 0;
}

/** The signs of vectors, one after another. They take an eighth of the room, so those of a whole home fit in memory. */
export function signsOf(vectors: Vector[]): Uint8Array {
  const signs = new Uint8Array(vectors.length * SIGN_BYTES);
  vectors.forEach((vector, index) =>
    vector.forEach((value, at) => signs[index * SIGN_BYTES + (at >> 3)]! |= Number(value > 0) << (at & 7))
  );
  return signs;
}

/** Makes a quick estimate of how near the nearest of some vectors is to a question, from their signs alone. */
export function estimatorFor(question: Vector): (signs: Uint8Array) => number {
  // For each byte of the signs and each value that it can have, the product with those eight of the question's numbers.
  const products = new Int16Array(SIGN_BYTES * 256);
  for (let at = 0; at < products.length; at++) {
    for (let bit = 0; bit < 8; bit++) products[at]! += question[(at >> 8) * 8 + bit]! * (at >> bit & 1 ? 1 : -1);
  }
  return (signs) => {
    let best = -Infinity;
    for (let start = 0; start < signs.length; start += SIGN_BYTES) {
      let sum = 0;
      for (let at = 0; at < SIGN_BYTES; at++) sum += products[at << 8 | signs[start + at]!]!;
      if (sum > best) best = sum;
    }
    return best;
  };
}
