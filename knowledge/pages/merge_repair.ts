/**
 * Repairs a page that two clones both compiled. Git keeps the lines of both sides. That is right for the body, but it
 * can duplicate a frontmatter key, or leave the end of one side's frontmatter in the body.
 * @module
 */

const FRONTMATTER = /^(\s*---\n)((?:.*\n)*?)(---(?:\n|$))/;
const KNOWN_FIELD_LINE =
  /^(?:(?:title|summary|updated|untrusted|tags|aliases): .*|sources:| {2}- "?knowledge\/raw\/.*)$/;
const SOURCE_LINE = /^ {2}- "?knowledge\/raw\//;

/** Takes out of the body each run of frontmatter lines that names a source and ends with `---`. */
function withoutStrays(body: string): { body: string; strays: string[] } {
  const [kept, strays]: [string[], string[]] = [[], []];
  for (const line of body.split("\n")) {
    const start = line === "---" ? kept.findLastIndex((earlier) => !KNOWN_FIELD_LINE.test(earlier)) + 1 : kept.length;
    const run = kept.slice(start);
    // A page may show frontmatter as an example, with its own opening line.
    if (kept[start - 1] !== "---" && run.some((earlier) => SOURCE_LINE.test(earlier))) {
      strays.push(...kept.splice(start));
    } else kept.push(line);
  }
  return { body: kept.join("\n"), strays };
}

/**
 * The page with each frontmatter key once. It keeps the later date, both sides' sources, and the first value of any
 * other key.
 */
export function repairMergedPage(text: string): string {
  const plain = text.replaceAll("\r\n", "\n");
  const [whole, opening, yaml, closing] = FRONTMATTER.exec(plain) ?? [];
  if (whole === undefined || !/^sources:\n {2}- /m.test(yaml!)) return text;
  const { body, strays } = withoutStrays(plain.slice(whole.length));
  const lines = [...yaml!.split("\n").slice(0, -1), ...strays];
  const keys = lines.flatMap((line) => KNOWN_FIELD_LINE.test(line) ? /^\w+:/.exec(line) ?? [] : []);
  if (strays.length === 0 && new Set(keys).size === keys.length) return text;
  const latest = lines.filter((line) => line.startsWith("updated: ")).sort().at(-1);
  const sources = new Set(lines.filter((line) => SOURCE_LINE.test(line)));
  const seen = new Set<string>();
  const repaired = lines.flatMap((line) => {
    if (!KNOWN_FIELD_LINE.test(line)) return [line];
    const key = /^\w+/.exec(line)?.[0];
    if (key === undefined || seen.has(key)) return [];
    seen.add(key);
    return key === "sources" ? [line, ...sources] : [key === "updated" ? latest! : line];
  });
  const result = `${opening}${repaired.join("\n")}\n${closing}${body}`;
  return text.includes("\r\n") ? result.replaceAll("\n", "\r\n") : result;
}
