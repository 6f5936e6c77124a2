/** Decodes the escapes of HTML, URLs, quoted strings and SQL, and keeps each character's place in the source. @module */

const BACKSLASH = /\\(?:u([\da-fA-F]{4})|([^]))/g;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const ESCAPE =
  /&#x[\da-f]{1,5};|&#\d{1,6};|&[a-z]{2,6};|%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|\\u[\da-f]{4}|\\[nrt]|''|<br ?\/?>/gi;
const ENTITIES: Record<string, string> = {
  ...{ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " ", szlig: "ß" },
  ...{ lsquo: "'", rsquo: "'", ldquo: '"', rdquo: '"', ndash: "-", mdash: "-" },
};
const ACCENTS: Record<string, string> = {
  ...{ grave: "\u0300", acute: "\u0301", circ: "\u0302", tilde: "\u0303" },
  ...{ uml: "\u0308", ring: "\u030a", cedil: "\u0327" },
};

/** Text with its backslash escapes decoded. */
export function unescaped(text: string): string {
  return text.replace(
    BACKSLASH,
    (_, hex, letter) => hex ? String.fromCharCode(parseInt(hex, 16)) : CONTROLS[letter] ?? letter,
  );
}

function decodeOne(escape: string): string {
  if (escape[0] === "\\") return unescaped(escape);
  if (escape[0] === "%") return new URLSearchParams(`q=${escape}`).get("q")!;
  if (escape[0] !== "&") return escape === "''" ? "'" : "\n";
  const name = escape.slice(1, -1);
  if (name[0] === "#") return String.fromCodePoint(Number(`0${name.slice(1)}`));
  const accent = ACCENTS[name.slice(1)];
  return ENTITIES[name] ?? (accent ? name[0] + accent : escape);
}

/** A text with its escapes decoded. */
export interface Decoded {
  text: string;
  /** For each offset in `text`, up to its end, the offset in the source. */
  origins: Uint32Array;
}

/** Decodes a text's escapes, or gives `undefined` when it has none. */
export function decodeEscapes(source: string): Decoded | undefined {
  if (source.search(ESCAPE) < 0) return undefined;
  const origins = new Uint32Array(source.length + 1);
  let [length, done] = [0, 0];
  const copyUpTo = (end: number): void => {
    while (done < end) origins[length++] = done++;
  };
  const text = source.replace(ESCAPE, (escape, at: number) => {
    const decoded = decodeOne(escape);
    copyUpTo(at);
    origins.fill(at, length, length += decoded.length);
    done += escape.length;
    return decoded;
  });
  copyUpTo(source.length + 1);
  return { text, origins };
}
