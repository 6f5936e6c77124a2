/** Merges each conflict copy into its original. @module */
import { basename } from "path";
import { replaceFile, stat } from "../../../home/disk.ts";
import { locate, move, removeFile, writeText } from "../../../home/files.ts";
import { hashBlob, MODES, readCommit, readVersionText, versionAt } from "../../../home/git/objects.ts";
import type { Repository } from "../../../home/git/repository.ts";
import { currentTip } from "../../../home/git/state.ts";
import { bareHome, type Home } from "../../../home/home.ts";
import { isDerived, LAYOUT } from "../../../home/layout.ts";
import { align, hasWords, likeness } from "../../../home/merge/alignment.ts";
import { linesOf } from "../../../home/merge/lines.ts";
import { isPagePath, MEMORY_HISTORY } from "../../../knowledge/pages/list.ts";
import { parsePage, replacedFacts } from "../../../knowledge/pages/page.ts";
import { isSameTask, isTaskPath } from "../../../tasks/edit/identity.ts";
import { mergedFolder } from "../../../tasks/edit/merge.ts";
import { withContentLocks, writeExtras } from "../checkout.ts";
import { mergeContext, sideAt } from "../merge/context.ts";
import { earlierRevisions, type Revision } from "../merge/file_history.ts";
import { conflictPath } from "../merge/merge_commits.ts";
import { type Extra, mergeFile } from "../merge/merge_file.ts";
import type { MergeNotice } from "../notices.ts";
import { type Copy, findCopies } from "./find_copies.ts";

/** How far back in the history a copy's base is looked for. */
const MAX_COMMITS = 500;

/** How alike a line must be to count as an edit of another. */
const EDITED = 0.4;

const plainLines = (text = ""): string[] => linesOf(text.replaceAll("\r\n", "\n"));

/** Whether a text has every line that `version` added to `earlier`, as it was or edited further. */
function descendsFrom(text: string, version: string, earlier: string): boolean {
  const [lines, own, old] = [plainLines(text), plainLines(version), new Set(plainLines(earlier))];
  // Nobody edits a task's note, and two notes of one day look alike.
  const isEdit = (from: string, to: string): boolean =>
    !old.has(to) && !from.startsWith("- **") && likeness(from, to) >= EDITED;
  const carried = new Set(
    align(own, lines).flatMap((origin, at) =>
      origin && (own[origin.from] === lines[at] || isEdit(own[origin.from]!, lines[at]!)) ? origin.from : []
    ),
  );
  return own.every((line, at) => old.has(line) || !hasWords(line) || carried.has(at));
}

/**
 * The last committed version that both texts come from. A sync tool keeps no base, and one that is too new would make
 * the other side's lines look removed, so a version counts only if both texts have all that it added.
 */
async function guessBase(
  repository: Repository,
  paths: string[],
  texts: string[],
): Promise<{ path: string; text: string } | undefined> {
  const tip = currentTip(repository.gitdir);
  let at: Revision | undefined;
  for (const path of tip ? paths : []) {
    const version = await versionAt(repository, tip!, path);
    at ??= version && { commit: await readCommit(repository, tip!), path, version };
  }
  for (let step = 0; at; step++) {
    const { path, version } = at;
    const parents: Revision[] = step < MAX_COMMITS ? await earlierRevisions(repository, at) : [];
    at = parents.find((parent) => parent.version.oid === version.oid) ?? parents[0];
    if (at?.version.oid === version.oid) continue;
    const [text = "", earlier = ""] = [
      await readVersionText(repository, version),
      await readVersionText(repository, at?.version),
    ];
    if (texts.every((side) => descendsFrom(side, text, earlier))) return { path, text };
  }
}

/** The base is only a guess, so a page keeps as replaced whatever either copy said and the merge does not. */
function droppedFacts(path: string, texts: string[], merged: string, day: string): Extra[] {
  if (!isPagePath(path) || path === MEMORY_HISTORY) return [];
  const replaced = texts.flatMap((text) => replacedFacts(parsePage(text, path).body, parsePage(merged, path).body));
  const history = path === LAYOUT.memory ? MEMORY_HISTORY : path;
  return replaced.length > 0
    ? [{ path: history, replaced: [...new Set(replaced)].map((replaced) => ({ replaced, day })) }]
    : [];
}

async function mergeCopy(home: Home, repository: Repository, { path, original }: Copy): Promise<MergeNotice[]> {
  if (isDerived(original)) return removeFile(home, path), [];
  const files = [original, path].map((name) => locate(home, name, "write"));
  const contents = files.map((file) => Deno.readFileSync(file));
  const texts = contents.map((bytes) => new TextDecoder().decode(bytes));
  const isMoved = basename(path) === basename(original);
  if (isMoved && !isSameTask({ path, text: texts[1]! }, { path: original, text: texts[0]! })) return [];
  const guess = await guessBase(repository, [original, path, original.replace("/archive/", "/")], texts);
  const base = guess && new TextEncoder().encode(guess.text);
  const [first, second] = contents.map((bytes, at) => sideAt(home, bytes, Number(stat(files[at]!)!.mtime), base));
  const context = mergeContext(home);
  const merged = await mergeFile(context, original, base, [first!, second!]);
  if (!merged && texts[0] !== texts[1]) {
    const other = conflictPath({ path: original, version: { oid: await hashBlob(contents[1]!), mode: MODES.file } });
    replaceFile(`${home.root}/${other}`, contents[1]!);
    removeFile(home, path);
    return [{ path: original, says: `had a conflict copy that could not be merged. That version is now ${other}` }];
  }
  const folder = merged && isTaskPath(original) && mergedFolder([path, original, path], merged.text);
  const target = folder ? `${folder}/${basename(original)}` : original;
  if (merged) {
    writeText(home, original, merged.text);
    writeExtras(home, [...merged.extras(target), ...droppedFacts(original, texts, merged.text, context.today)]);
  }
  removeFile(home, path);
  if (target !== original && !stat(`${home.root}/${target}`)) move(home, original, target);
  return [{ path: target, says: "had a conflict copy, which is now merged into it" }];
}

/** Merges every conflict copy that Kevin may, and gives a notice for each. */
export async function mergeCopies(home: Home, repository: Repository): Promise<MergeNotice[]> {
  const mergeable = (): Copy[] => findCopies(home).filter(({ isMergeable }) => isMergeable);
  if (mergeable().length === 0) return [];
  const whole = bareHome(home.root);
  return await withContentLocks(whole, async () => {
    const notices: MergeNotice[] = [];
    for (const copy of mergeable()) {
      if ([copy.path, copy.original].every((path) => stat(`${home.root}/${path}`))) {
        notices.push(...await mergeCopy(whole, repository, copy));
      }
    }
    return notices;
  });
}
