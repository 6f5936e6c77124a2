import { formatMarkdown, parseMarkdown } from "../../home/frontmatter.ts";
import { knownFields } from "../../home/fields.ts";
import type { Divergence } from "../../home/merge/sides.ts";
import { isUnedited, keyIn } from "./occurrence.ts";

/**
 * Two clones that close one repeating task each make the next, and those two files have no common version. This gives
 * one to merge against, or `undefined` for any other files. A side that was never edited serves as it is, so that it
 * undoes none of the other's work.
 */
export function twinBase({ path, sides }: Divergence): string | undefined {
  const fields = sides.map(({ text }) => knownFields(parseMarkdown(text, path).fields));
  const [first, second] = fields.map(({ occurrence }) => keyIn(occurrence, path));
  if (!first || first !== second) return undefined;
  const unedited = sides.filter(({ text }, at) => isUnedited(fields[at]!.occurrence, text));
  if (unedited.length === 1) return unedited[0]!.text;
  // Of two due dates that nobody chose, the later stands, as the later day of closing does.
  const due = unedited.length === 2 ? fields.map(({ due }) => String(due)).sort()[0] : undefined;
  return formatMarkdown({
    fields: { status: "open", due, occurrence: fields.map(({ occurrence }) => occurrence).sort()[0] },
    body: "",
  });
}
