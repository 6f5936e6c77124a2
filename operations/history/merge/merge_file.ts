/** Merges two versions of one file by the rules for its kind. @module */
import { diff3Merge } from "node-diff3";
import { decode, isWithin } from "../../../home/disk.ts";
import { isDocument } from "../../../home/documents.ts";
import { KevinError } from "../../../home/error.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { markdownText, mergeMarkdown } from "../../../home/merge/markdown.ts";
import {
  agreed,
  type Decisions,
  type Dispute,
  type Divergence,
  isAfter,
  type Side,
} from "../../../home/merge/sides.ts";
import { mergeRecord } from "../../../knowledge/compile/merge_record.ts";
import { mergeLesson } from "../../../knowledge/lessons/merge.ts";
import { REASON_SUFFIX } from "../../../knowledge/lessons/read.ts";
import { isPagePath, MEMORY_HISTORY } from "../../../knowledge/pages/list.ts";
import { mergePage, withReplacedLines } from "../../../knowledge/pages/merge.ts";
import { EMPTY_MEMORY_HISTORY } from "../../../knowledge/pages/page.ts";
import { mergeSession } from "../../../sessions/merge.ts";
import { parseHeader } from "../../../sessions/parse.ts";
import { isTaskPath } from "../../../tasks/edit/identity.ts";
import { mergeTask } from "../../../tasks/edit/merge.ts";
import { type MergeNotice, noticeFile } from "../notices.ts";

/** A change to another file that a merge needs: a new file, or lines for the memory index's history. */
export type Extra = { path: string; text: string } | { path: string; replaced: Omit<Dispute, "stands">[] };

/** What a merge needs to know of the home. */
export interface MergeContext {
  today: string;
  /** The facts that either side has replaced in the memory index, where that is known. */
  outdatedInIndex?: string[];
  /** Takes what either clone has forgotten out of a markdown file. */
  withoutForgotten(text: string): Promise<string>;
}

/** One side of a file, not yet read as text. */
export interface FileSide extends Pick<Side, "since"> {
  bytes: Uint8Array;
}

/** A merged file. */
export interface MergedFile {
  text: string;
  /** The changes to other files. A notice names the merged file, so this takes the path that it ends up at. */
  extras(path: string): Extra[];
}

/** What a rule gives: the text, what it decided, and where each disputed line was put if not in the same file. */
type Outcome = Partial<Decisions> & { text: string; extras?: Extra[]; keptIn?: string };

type Rule = (divergence: Divergence, context: MergeContext) => Promise<Outcome | undefined> | Outcome | undefined;

/** A file's text once an extra is applied to it. */
export function withExtra(text: string | undefined, extra: Extra): string {
  return "text" in extra
    ? text ?? extra.text
    : withReplacedLines(text ?? EMPTY_MEMORY_HISTORY, extra.path, extra.replaced);
}

async function pageRule(divergence: Divergence, { outdatedInIndex }: MergeContext): Promise<Outcome> {
  const merged = await mergePage(divergence, divergence.path === LAYOUT.memory ? outdatedInIndex : []);
  if (divergence.path !== LAYOUT.memory) {
    return { ...merged, text: withReplacedLines(merged.text, divergence.path, merged.disputes) };
  }
  const replaced = merged.disputes.map(({ replaced, day }) => ({ replaced, day }));
  return { ...merged, keptIn: MEMORY_HISTORY, extras: replaced.length > 0 ? [{ path: MEMORY_HISTORY, replaced }] : [] };
}

async function lessonRule(divergence: Divergence): Promise<Outcome> {
  const { text, dispute } = await mergeLesson(divergence);
  return dispute ? { text, disputes: [dispute], extras: dispute.files, keptIn: dispute.files[0]!.path } : { text };
}

/** Any other markdown has no place to keep a replaced line, so a dispute there is left to the user. */
async function documentRule(divergence: Divergence): Promise<Outcome | undefined> {
  const merged = await mergeMarkdown(divergence);
  return merged.disputes.length + merged.fieldDisputes.length > 0 ? undefined : { text: markdownText(merged) };
}

function plainRule({ base, sides }: Divergence): Outcome | undefined {
  const regions = diff3Merge(sides[0].text.split("\n"), base.split("\n"), sides[1].text.split("\n"));
  return regions.some(({ conflict }) => conflict) ? undefined : { text: regions.flatMap(({ ok }) => ok!).join("\n") };
}

/** The rule for a file, and whether forgotten text is taken out before it runs. */
function ruleFor(path: string, text: string): [Rule, boolean] {
  if (isWithin(path, `${LAYOUT.records}/compiled`)) return [(divergence) => ({ text: mergeRecord(divergence) }), false];
  if (isWithin(path, ".state")) return [(divergence) => plainRule(divergence) ?? divergence.sides[1], false];
  if (!isDocument(path)) return [plainRule, false];
  if (isWithin(path, LAYOUT.sessions) && parseHeader(text, path)) {
    return [(divergence) => ({ text: mergeSession(divergence) }), false];
  }
  if (isTaskPath(path)) return [mergeTask, true];
  if (isWithin(path, LAYOUT.lessons) && !path.endsWith(REASON_SUFFIX)) return [lessonRule, true];
  if (isPagePath(path)) return [pageRule, true];
  // In a file that both clones created, nothing shows which lines are two versions of one.
  const isAppendOnly = path.endsWith(REASON_SUFFIX);
  return [(divergence) => divergence.base || isAppendOnly ? documentRule(divergence) : plainRule(divergence), true];
}

function noticesOf({ disputes = [], spared = [], lookalikes = [], keptIn }: Outcome, path: string): MergeNotice[] {
  return [
    ...disputes.map(({ stands, replaced }) => ({
      path,
      says: "had one fact changed on two machines. The later change stands, and the other is kept as replaced",
      quotes: [{ label: "Stands", path, line: stands }, { label: "Replaced", path: keptIn ?? path, line: replaced }],
    })),
    ...spared.map((line) => ({
      path,
      says: "had a line removed on one machine and changed on another. It stays",
      quotes: [{ label: "The line", path, line }],
    })),
    ...lookalikes.map(([first, second]) => ({
      path,
      says: "gained two similar lines on two machines. Both stay, so check that they agree",
      quotes: [{ label: "One", path, line: first }, { label: "The other", path, line: second }],
    })),
  ];
}

/**
 * Merges a file, or gives `undefined` when no rule can settle it. The result does not depend on the order of the
 * sides, so a merge and a rebase agree. `base` is absent when both clones created the file.
 */
export async function mergeFile(
  context: MergeContext,
  path: string,
  base: Uint8Array | undefined,
  given: [FileSide, FileSide],
): Promise<MergedFile | undefined> {
  const all = [base ?? new Uint8Array(), ...given.map(({ bytes }) => bytes)];
  if (all.some((bytes) => bytes.includes(0))) return undefined;
  try {
    const raw = all.map((bytes) => decode(bytes, path));
    const [rule, forgets] = ruleFor(path, raw[1]!);
    const plain = raw.map((text) => text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"));
    // Otherwise forgetting a word would count as a change to its line, and could win against a real one.
    const texts = forgets ? await Promise.all(plain.map(context.withoutForgotten)) : plain;
    const sides = given.map(({ since }, at) => ({ text: texts[at + 1]!, since })) as Divergence["sides"];
    const [first, second] = [await sides[0].since(() => false), await sides[1].since(() => false)];
    if (isAfter(first, second) || (!isAfter(second, first) && sides[0].text > sides[1].text)) sides.reverse();
    // A file that was left empty is a failed write more often than an edit.
    const filled = sides.filter(({ text }) => text.trim() !== "");
    const same = filled.length === 1 ? { value: filled[0]!.text } : agreed(...texts as [string, string, string]);
    const outcome = same ? { text: same.value } : await rule({ path, base: texts[0]!, sides }, context);
    if (!outcome) return undefined;
    const keeps = (pattern: RegExp): boolean =>
      agreed(...raw.map((text) => pattern.test(text)) as [boolean, boolean, boolean])!.value;
    return {
      text: (keeps(/^\uFEFF/) ? "\uFEFF" : "") + (keeps(/\r\n/) ? outcome.text.replaceAll("\n", "\r\n") : outcome.text),
      extras: (path) => [
        ...(outcome as Outcome).extras ?? [],
        ...noticesOf(outcome, path).map((notice) => noticeFile(notice, context.today)),
      ],
    };
  } catch (error) {
    // The file is not text, or its frontmatter or JSON is broken.
    if (error instanceof KevinError || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
