/** Merges two clones' versions of one lesson. @module */
import { basename } from "path";
import { withoutExtension } from "../../home/documents.ts";
import { fingerprint } from "../../home/fingerprint.ts";
import { bodyStart } from "../../home/frontmatter.ts";
import { linesOf } from "../../home/merge/lines.ts";
import { markdownText, mergeMarkdown } from "../../home/merge/markdown.ts";
import { agreed, type Dispute, type Divergence, laterSide } from "../../home/merge/sides.ts";
import { reasonPath } from "./changes.ts";
import { RETIRED_FOLDER } from "./read.ts";

/** A merged lesson. */
interface MergedLesson {
  text: string;
  /** Set when both sides changed its words, with the files that keep the earlier wording as a retired lesson. */
  dispute?: Dispute & { files: { path: string; text: string }[] };
}

/** Merges a lesson. Its text is one rule, so two edits of it are never mixed: the later one stands. */
export async function mergeLesson(divergence: Divergence): Promise<MergedLesson> {
  const { path, base, sides } = divergence;
  const { head } = await mergeMarkdown(divergence);
  const bodies = [base, ...sides.map(({ text }) => text)].map((text) => text.slice(bodyStart(text)).trim());
  const [was, ...own] = bodies as [string, string, string];
  const withBody = (body: string): string => markdownText({ head, lines: linesOf(body) });
  const plain = agreed(was, ...own);
  if (plain) return { text: withBody(plain.value) };
  const { side, day } = await laterSide(sides, (text, side) => text.includes(own[side]));
  const [stands, replaced] = [own[side], own[1 - side]!];
  const retired = `${RETIRED_FOLDER}/${withoutExtension(basename(path))}-${fingerprint(replaced).slice(0, 8)}.md`;
  const files = [
    { path: retired, text: withBody(replaced) },
    { path: reasonPath(retired), text: `Retired ${day}: a later edit on another machine replaced it\n` },
  ];
  return { text: withBody(stands), dispute: { stands, replaced, day, files } };
}
