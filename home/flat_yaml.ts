/** A fast parser for the simple YAML that most frontmatter uses. The YAML library reads the rest. @module */
// deno-lint-ignore-file no-control-regex -- control characters are left to the library.

const LINE = /^([a-z][a-z\d_]{0,63}):(?: +(.*))?$/;
/** An unquoted string. It starts with a letter or a date, so it is not a number, and it has no YAML syntax in it. */
const PLAIN =
  /^(?:[A-Za-z\u00C0-\u1FFF\u3001-\uD7FF]|\d{4}-\d\d-\d\d)(?:[^\0-\x1F\x7F-\xA0:#[\]{}\uFEFF]|:(?=\d))*(?<! )$/;
const QUOTED = /^"([^\0-\x1F"\\]*)"$/;
const KEYWORD = /^(?:null|true|false)$/i;

function textOf(source: string): string | undefined {
  return PLAIN.test(source) && !KEYWORD.test(source) ? source : QUOTED.exec(source)?.[1];
}

function valueOf(source: string): string | string[] | null | undefined {
  if (source === "") return null;
  if (!source.startsWith("[") || !source.endsWith("]")) return textOf(source);
  const items = source === "[]" ? [] : source.slice(1, -1).split(/, */).map(textOf);
  return items.every((item) => item !== undefined) ? items : undefined;
}

/** The fields of YAML that is only `key: text` and `key: [text, text]` lines. For anything else, `undefined`. */
export function flatFields(yaml: string): Record<string, unknown> | undefined {
  const fields: Record<string, unknown> = {};
  for (const line of yaml.split(/\r?\n/).slice(0, -1)) {
    const [, key, source = ""] = line.length < 4096 && LINE.exec(line) || [];
    const value = valueOf(source);
    if (!key || key in fields || KEYWORD.test(key) || value === undefined) return undefined;
    fields[key] = value;
  }
  return fields;
}
