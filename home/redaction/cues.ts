/** Rules out text that has none of some words, in one pass. A pattern for each word would take several times longer. @module */

/** Words are told apart by their last five letters, at five bits each, so a compound such as `apiToken` counts. */
const ENDING_MASK = (1 << 25) - 1;

const isLetter = (code: number): boolean => (code | 32) - 97 >>> 0 < 26;
const withLetter = (ending: number, code: number): number => (ending << 5 | code & 31) & ENDING_MASK;
const slotOf = (ending: number): number => Math.imul(ending, 0x9e3779b1) >>> 20;

/** The ending of a phrase's last word, or `undefined` when it has letters beyond ASCII. */
function endingOf(phrase: string): number | undefined {
  let ending = 0;
  for (let at = 0; at < phrase.length; at++) {
    const code = phrase.charCodeAt(at);
    if (code > 0x7f) return undefined;
    ending = isLetter(code) ? withLetter(ending, code) : 0;
  }
  return ending;
}

/**
 * Returns a function that says, for each list of words in lower case, whether a text may have one. If a list has a
 * word with letters beyond ASCII, any text with such letters may.
 */
export function cueTester(lists: string[][]): (text: string) => boolean[] {
  const listsByEnding = new Map<number, number>();
  const slots = new Uint8Array(1 << 12);
  let listsBeyondAscii = 0;
  for (const [at, words] of lists.entries()) {
    for (const word of words) {
      const ending = endingOf(word);
      if (ending === undefined) listsBeyondAscii |= 1 << at;
      else {
        listsByEnding.set(ending, (listsByEnding.get(ending) ?? 0) | 1 << at);
        slots[slotOf(ending)] = 1;
      }
    }
  }
  return (text) => {
    let found = 0;
    let ending = 0;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (isLetter(code)) {
        ending = withLetter(ending, code);
        continue;
      }
      if (slots[slotOf(ending)] === 1) found |= listsByEnding.get(ending) ?? 0;
      // The gaps are punctuation, symbols and emoji.
      if (code >= 0xc0 && (code < 0x2000 || (code >= 0x3040 && code < 0xd800))) found |= listsBeyondAscii;
      ending = 0;
    }
    found |= listsByEnding.get(ending) ?? 0;
    return lists.map((_, at) => (found & 1 << at) !== 0);
  };
}
