/** Merges Kevin's text into files that the user also edits. Each function keeps the file's line ends. @module */
import { diff3Merge } from "node-diff3";

function withLineEnds(actual: string, edit: (text: string) => string): string {
  const plain = actual.replaceAll("\r\n", "\n");
  const edited = edit(plain);
  return edited === plain ? actual : actual.includes("\r\n") ? edited.replaceAll("\n", "\r\n") : edited;
}

function appended(text: string, addition: string): string {
  return text.trim() === "" ? addition : `${text}${text.endsWith("\n") ? "" : "\n"}\n${addition}`;
}

/** The user's text followed by a template, unless it is already there. */
export function appendOnce(actual: string, template: string): string {
  return withLineEnds(actual, (text) => text.includes(template.trim()) ? text : appended(text, template));
}

/**
 * Joins changes that only touch each other, which `diff3` takes for a conflict. That needs every line that the template
 * changed to be in the user's text as it was.
 */
function joinNeighbours({ a: mine, o: old, b: theirs }: Record<"a" | "o" | "b", string[]>): string[] | undefined {
  if (old.length === 0) return undefined;
  const replacements = old.map((_, at) => old.length === theirs.length ? [theirs[at]!] : at === 0 ? theirs : []);
  const [joined, rest] = [[] as string[], [...mine]];
  for (const [at, line] of old.entries()) {
    if (replacements[at]!.length === 1 && replacements[at]![0] === line) continue;
    const found = rest.indexOf(line);
    if (found < 0) return undefined;
    joined.push(...rest.splice(0, found + 1).slice(0, -1), ...replacements[at]!);
  }
  return [...joined, ...rest];
}

/** Carries a template's changes into the user's copy. Where both changed the same lines, the user's stay. */
export function mergeTemplate(actual: string, base: string, template: string): { text: string; conflicts: number } {
  let conflicts = 0;
  const text = withLineEnds(actual, (plain) => {
    const [mine, old, theirs] = [plain, base, template].map((version) => version.split(/\r?\n/));
    return diff3Merge(mine!, old!, theirs!).flatMap((region) => {
      const lines = region.ok ?? joinNeighbours(region.conflict!);
      if (!lines) conflicts++;
      return lines ?? region.conflict!.a;
    }).join("\n");
  });
  return { text, conflicts };
}

const START = "# Kevin's lines. `kevin init` rewrites them: put your own outside.";
const END = "# End of Kevin's lines.";

/** The file with Kevin's marked block of lines replaced, added, or, for empty `lines`, taken out. */
export function withBlock(actual: string, lines: string): string {
  return withLineEnds(actual, (text) => {
    const block = lines === "" ? "" : `${START}\n${lines.trim()}\n${END}\n`;
    const end = text.lastIndexOf(END);
    const start = text.lastIndexOf(START, end);
    if (start < 0 || end < 0) return block === "" ? text : appended(text, block);
    const before = text.slice(0, start);
    return (block === "" ? before.replace(/\n\n$/, "\n") : before) + block + text.slice(end + END.length + 1);
  });
}
