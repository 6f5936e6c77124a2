/** A program's parsed arguments. `names` is a list of option names without dashes, separated by spaces. */
export interface ParsedOptions {
  operands: string[];
  /** Each option in order, with its value if it has one. */
  options: [name: string, value?: string][];
  has(names: string | undefined): boolean;
  values(names: string | undefined): string[];
}

/** Whether a name is in a space-separated list. */
export function isListed(name: string, names: string | undefined): boolean {
  return name !== "" && !name.includes(" ") && ` ${names ?? ""} `.includes(` ${name} `);
}

/** Returns the paths, or the working directory if there are none. */
export function orCwd(paths: string[]): string[] {
  return paths.length > 0 ? paths : ["."];
}

/** Long options that let a program reach more files. Getopt and git accept any prefix of an option's name. */
const EXPANDED_OPTIONS = ["recursive", "in-place", "archive", "dereference-recursive", "force", "no-index", "hard"];

/** Returns the full name if `name` abbreviates one of `EXPANDED_OPTIONS`, and otherwise `name`. */
export function expandLongOption(name: string): string {
  return name.length > 1 && name !== "dereference" && EXPANDED_OPTIONS.find((full) => full.startsWith(name)) || name;
}

/**
 * Parses arguments as getopt does. `valued` names the options that take a value. With `endsAtOperand`, everything from
 * the first operand on is an operand, as for a wrapper such as `sudo`.
 */
export function parseOptions(args: readonly string[], valued = "", endsAtOperand = false): ParsedOptions {
  const options: ParsedOptions["options"] = [];
  const operands: string[] = [];
  let at = 0;
  while (at < args.length) {
    const arg = args[at]!;
    const isOption = /^-./s.test(arg);
    if (!isOption && endsAtOperand) break;
    at++;
    if (arg === "--") break;
    if (!isOption) operands.push(arg);
    else if (arg.startsWith("--") || (arg.length > 2 && isListed(arg.slice(1), valued))) {
      const [, typed = "", value] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg)!;
      const name = isListed(typed, valued) ? typed : expandLongOption(typed);
      options.push([name, value ?? (isListed(name, valued) ? args[at++] : undefined)]);
    } else {
      const letters = [...arg.slice(1, 64)];
      const last = letters.findIndex((letter) => isListed(letter, valued));
      for (const letter of last < 0 ? letters : letters.slice(0, last)) options.push([letter]);
      if (last >= 0) options.push([letters[last]!, arg.slice(last + 2) || args[at++]]);
    }
  }
  return {
    operands: operands.concat(args.slice(at)),
    options,
    has: (names) => options.some(([name]) => isListed(name, names)),
    values: (names) => options.flatMap(([name, value]) => value !== undefined && isListed(name, names) ? [value] : []),
  };
}
