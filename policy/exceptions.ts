import { EXCEPTION_CLASS_START, type PathPattern } from "./path_rule.ts";

/** How many of an exception's last characters are compared. Each costs a glob, for which a sandbox searches the disk. */
const COMPARED_LENGTH = 5;

/** A class of the usual characters in a name, without `excluded` in either case. Claude Code inverts `[!e]`. */
function classWithout(excluded: string): string {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => excluded.includes(letter) ? " " : letter).join("")
    .replace(/(\w)\w+(\w)/g, "$1-$2").replaceAll(" ", "");
  const marks = [..."._~"].filter((mark) => !excluded.includes(mark)).join("");
  return `${EXCEPTION_CLASS_START},0-9${letters.toUpperCase()}${letters}${marks}-]`;
}

function inEitherCase(text: string): string {
  return text.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

/**
 * Turns a pattern with exceptions into plain globs, since no sandbox can make an exception to a deny. There is one for
 * each point at which a name, read from its end, can differ from every exception.
 */
export function withoutExceptions({ base, glob, except }: PathPattern): PathPattern[] {
  if (!except) return [{ base, glob }];
  const endings = except.map((ending) => ending.slice(-COMPARED_LENGTH));
  const tails = new Set(endings.flatMap((ending) => [...ending].map((_, at) => ending.slice(at + 1))));
  return [...tails].map((tail) => {
    const before = endings.filter((ending) => ending.endsWith(tail)).map((ending) => ending.at(-tail.length - 1));
    return { base, glob: `${glob}${classWithout(before.join(""))}${inEitherCase(tail)}` };
  });
}
