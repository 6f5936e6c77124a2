/** Reads the `key: value` lines at the top of a file that has no frontmatter, such as `Date: March 5, 2024`. @module */
import { fieldName, type Fields, knownFields } from "./fields.ts";
import { withoutPrivate } from "./redaction/private.ts";
import { DAY_MS } from "./time.ts";
import { writtenDay } from "./written_date.ts";

const TOP_LINES = 16;
const TOP_LENGTH = 4000;
const KEY_LINE = /^(?:[-*] )?\**([a-z][\w -]{0,23}?)\** ?(?:::?|：|=)\** *(.*)/i;
/** What stands in for `---` in TOML, after a slip, or when an editor has made a dash of it. */
const FENCE = /^(?:-{2,}|\+{3}|[—–]-?)$/;
/** The keys that show lines to be frontmatter. `Date`, `Name` and `Status` also start a letter or the notes of a meeting. */
const FRONTMATTER_KEY =
  /^(?:id|title|summary|status|created|updated|due|tags|labels|project|sources|untrusted|pinned)$/;

/** What the top of a file says. */
export interface LooseFields {
  /** Under Kevin's names. Unless the lines are `misplaced`, there are only a status and dates that have come. */
  fields: Fields;
  /** The line on which frontmatter starts that is not first in the file, or not between two lines of `---`. */
  misplaced?: number;
}

/** Reads the top of a file that has no frontmatter. */
export function looseFields(text: string): LooseFields {
  const lines = withoutPrivate(text.slice(0, TOP_LENGTH)).split(/\r\n?|\n/, TOP_LINES).map((line) => line.trim());
  const pairs: { key: string; value: string; at: number }[] = [];
  // A code block holds an example, unless the whole file was copied with its fence.
  for (const [at, line] of lines.entries()) {
    if (at > 0 && /^(?:```|~~~)/.test(line)) break;
    const [, key, value] = KEY_LINE.exec(line) ?? [];
    // With nothing after it, a phrase such as `Write it like this:` is prose.
    if (key && (value || !key.includes(" "))) pairs.push({ key, value: value!.replace(/^(["'])(.*)\1$/, "$2"), at });
  }
  const fields = knownFields(
    Object.fromEntries(pairs.filter(({ key }) => fieldName(key)).reverse().map(({ key, value }) => [key, value])),
  );
  const endOfRun = (at: number): string =>
    pairs.some((pair) => pair.at === at) || /^- \S+$/.test(lines[at] ?? "") ? endOfRun(at + 1) : lines[at] ?? "";
  const first = pairs.find(({ key, at }) =>
    FRONTMATTER_KEY.test(key) && (key === "pinned" || FENCE.test(endOfRun(at)))
  );
  const isAtTop = first &&
    lines.slice(0, first.at).every((line, at) =>
      /^(?:$|#|```)/.test(line) || FENCE.test(line) || pairs.some((pair) => pair.at === at)
    );
  if (isAtTop) return { fields, misplaced: first.at + 1 };
  // A date that is still to come is that of an event, and not of the file.
  const tomorrow = new Date(Date.now() + DAY_MS).toISOString();
  const kept = Object.entries(fields).filter(([name, value]) =>
    name === "status" || ((name === "created" || name === "updated") && (writtenDay(String(value)) ?? "9") < tomorrow)
  );
  return { fields: Object.fromEntries(kept) };
}
