/** A program's arguments, taken apart. Lists of option names are written without dashes, with spaces between. */
export interface Options {
  operands: string[];
  /** Each option in order, with its value if it has one. */
  options: [name: string, value?: string][];
  has(names: string | undefined): boolean;
  values(names: string | undefined): string[];
}

/** Whether a name is in a list written with spaces between. */
export function isAmong(name: string, names: string | undefined): boolean {
  return name !== "" && !name.includes(" ") && ` ${names ?? ""} `.includes(` ${name} `);
}

/** Long options that widen what a program reaches. Getopt and git take any start of a name for all of it. */
const WIDENING = ["recursive", "in-place", "archive", "dereference-recursive", "force", "no-index", "hard"];

/** A long option's name, written out if it is the start of one that matters. */
export function inFull(name: string): string {
  return name.length > 1 && name !== "dereference" && WIDENING.find((full) => full.startsWith(name)) || name;
}

/** Reads arguments as getopt does. `valued` names the options that take a value. A wrapper's end at its first operand. */
export function parseOptions(args: readonly string[], valued = "", endsAtOperand = false): Options {
  const options: Options["options"] = [];
  const operands: string[] = [];
  let at = 0;
  while (at < args.length) {
    const arg = args[at]!;
    const isOption = /^-./s.test(arg);
    if (!isOption && endsAtOperand) break;
    at++;
    if (arg === "--") break;
    if (!isOption) operands.push(arg);
    else if (arg.startsWith("--") || (arg.length > 2 && isAmong(arg.slice(1), valued))) {
      const [, typed = "", value] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg)!;
      const name = isAmong(typed, valued) ? typed : inFull(typed);
      options.push([name, value ?? (isAmong(name, valued) ? args[at++] : undefined)]);
    } else {
      const letters = [...arg.slice(1, 64)];
      const last = letters.findIndex((letter) => isAmong(letter, valued));
      for (const letter of last < 0 ? letters : letters.slice(0, last)) options.push([letter]);
      if (last >= 0) options.push([letters[last]!, arg.slice(last + 2) || args[at++]]);
    }
  }
  return {
    operands: operands.concat(args.slice(at)),
    options,
    has: (names) => options.some(([name]) => isAmong(name, names)),
    values: (names) => options.flatMap(([name, value]) => value !== undefined && isAmong(name, names) ? [value] : []),
  };
}
