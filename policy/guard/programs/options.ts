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
      const [, name = "", value] = /^--?([^=]*)(?:=(.*))?$/s.exec(arg)!;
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
