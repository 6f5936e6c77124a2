/** Takes a text out of every file of a home. @module */
import { replaceFile, stat } from "../../home/disk.ts";
import { move, removeFile } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { replaceSpans } from "../../home/redaction/span.ts";
import { unitId } from "../../knowledge/compile/sources.ts";
import { parseNote } from "../../knowledge/notes/notes.ts";
import { lineFingerprint, textField } from "../../knowledge/pages/page.ts";
import { withKnowledgeLock } from "../../knowledge/transaction.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { rewriteSession } from "../../sessions/mod.ts";
import { editableText, findText } from "./appearances.ts";
import { textFinder } from "./finder.ts";
import { linkUpdater, planRenames, renamedPath } from "./names.ts";
import { rebuildDerived } from "./rebuild_derived.ts";
import { editCompileRecord, editJsonValues, editMarkdown, type TextEdit } from "./rewrite.ts";
import { listHomeFiles, rewriteMethodOf, withoutDenyRules } from "./searched_files.ts";

/**
 * Compile records identify notes and lines by fingerprint. This gives the old and new fingerprint of each one that a
 * rewrite changed, so that the records can be updated to match.
 */
function changedFingerprints(path: string, before: string, after: string): [string, string][] {
  const [old, fresh] = [before, after].map((text) => {
    const { fields, body } = parseNote(text, path);
    const lines = [textField(fields.title), textField(fields.summary), ...body.split("\n")];
    return path.startsWith(`${LAYOUT.knowledge}/raw/`) ? [unitId(body)] : lines.map(lineFingerprint);
  }) as [string[], string[]];
  const pairs = old.length === fresh.length ? old.map((id, at): [string, string] => [id, fresh[at]!]) : [];
  return pairs.filter(([from, to]) => from !== to);
}

async function rewriteFiles(home: Home, matching: Set<string>, remove: TextEdit, updateLinks: TextEdit): Promise<void> {
  const fingerprints = new Map<string, string>();
  const updateFingerprints = (text: string): string =>
    text.replace(/(?<=")[\da-f]{16}(?=[":])/g, (id) => fingerprints.get(id) ?? id);
  // Records are rewritten last, once the new fingerprints of the files that they describe are known.
  const isState = (path: string): number => Number(path.startsWith(".state/"));
  for (const path of listHomeFiles(home).editable.sort((a, b) => isState(a) - isState(b))) {
    const method = rewriteMethodOf(path);
    if (method === "session") {
      if (matching.has(path)) await rewriteSession(home, path, remove);
      continue;
    }
    const before = editableText(home, path);
    const linked = updateLinks(before ?? "");
    if (method === "delete") {
      if (matching.has(path) || linked !== (before ?? "")) removeFile(home, path);
      continue;
    }
    if (before === undefined) continue;
    const after = {
      markdown: (): string => editMarkdown(linked, path, remove),
      record: (): string => editCompileRecord(updateFingerprints(linked), remove),
      json: (): string => editJsonValues(linked, remove),
      plain: (): string => remove(linked),
    }[method]();
    if (after === before) continue;
    if (method === "markdown") changedFingerprints(path, before, after).forEach((pair) => fingerprints.set(...pair));
    replaceFile(`${home.root}/${path}`, after);
  }
}

/** Puts `placeholder` wherever the home has `text`, renames files that are named for it, and remakes derived files. */
export function removeText(home: HomeWithPolicy, text: string, placeholder: string): Promise<void> {
  const [unrestricted, find] = [withoutDenyRules(home), textFinder(text)];
  const remove: TextEdit = (content) => replaceSpans(content, find(content), placeholder);
  return withKnowledgeLock(unrestricted, () =>
    withLock(unrestricted, "tasks", async () => {
      const paths = findText(unrestricted, text).files.map(({ path }) => path);
      const renames = planRenames(paths, text, placeholder.slice(1, -1), (path) => !!stat(`${home.root}/${path}`));
      // Files are renamed before they are edited. After a crash, only the text in a file shows that its name was made
      // from that text.
      for (const { from, to } of renames) move(unrestricted, from, to);
      const matching = new Set(paths.map((path) => renamedPath(path, renames)));
      await rewriteFiles(unrestricted, matching, remove, linkUpdater(renames));
      await rebuildDerived(home);
    }));
}
