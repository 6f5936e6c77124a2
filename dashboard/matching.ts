/** Matches what is typed against text, letter by letter. The server and the saved page's script share it. @module */

const PADDED_ID = /\b([a-z][a-z\d]*-)0+(?=\d)/g;

/** Text without the differences that people do not type: case, accents and curly quotes. Kana keep their marks. */
export function plainText(text: string): string {
  if (/^[\n -~]*$/.test(text)) return text.toLowerCase();
  return text.normalize("NFKD").replace(/[\u0300-\u036F\u0591-\u05BD\u064B-\u065F]/g, "").normalize("NFC")
    .replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"').replace(/[‐–—]/g, "-").toLowerCase();
}

/** A task's id without its leading zeros, as people type it. */
export function unpadded(id: string): string {
  return id.replace(PADDED_ID, "$1");
}

/** The words of a query. */
export function wordsOf(query: string): string[] {
  return plainText(query).split(/\s+/).filter(Boolean);
}

/** Something that can be found. Both texts are `plainText`. */
export interface Findable {
  /** A task's `unpadded` id. */
  id?: string;
  title: string;
  /** All that is searched, including the title and both spellings of the id. */
  text: string;
}

/** Those that have every word: first the task with that id, then those with the words in their title, then the rest. */
export function findAmong<T extends Findable>(all: readonly T[], words: string[]): T[] {
  const id = unpadded(words.join(" ")).replace(/^#/, "");
  const [named, inTitle, inText]: [T[], T[], T[]] = [[], [], []];
  for (const one of all) {
    if (one.id === id) named.push(one);
    else if (words.every((word) => one.text.includes(word))) {
      (words.every((word) => one.title.includes(word)) ? inTitle : inText).push(one);
    }
  }
  return named.concat(inTitle, inText);
}

/** Splits text so that every second part is one of the words. */
export function splitAtWords(text: string, words: string[]): string[] {
  const patterns = words.filter((word) => word.length > 1 || word > "z").sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("'", "['’]"));
  return patterns.length > 0 ? text.split(new RegExp(`(${patterns.join("|")})`, "i")) : [text];
}
