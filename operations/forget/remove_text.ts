/** Takes a text out of every file of a home. @module */
import { replaceFile, stat } from "../../home/disk.ts";
import { move, removeFile } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { unitId } from "../../knowledge/compile/sources.ts";
import { parseNote } from "../../knowledge/notes/notes.ts";
import { linePrint, textField } from "../../knowledge/pages/page.ts";
import { withKnowledge } from "../../knowledge/transaction.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { replaceSpans } from "../../home/redaction/span.ts";
import { rewriteSession } from "../../sessions/mod.ts";
import type { GovernedHome } from "../../policy/open_home.ts";
import { editableText, sight } from "./appearances.ts";
import { rederive } from "./rebuild_derived.ts";
import { finder } from "./finder.ts";
import { survey, treatmentOf, unguarded } from "./searched_files.ts";
import { planRenames, relinker, renamedPath } from "./names.ts";
import { type Edit, editJson, editMarkdown, editRecord } from "./rewrite.ts";

/** Records know notes and lines by fingerprints. These pairs of old and new ones keep a rewritten file known. */
function changedPrints(path: string, before: string, after: string): [string, string][] {
  const [old, fresh] = [before, after].map((text) => {
    const { fields, body } = parseNote(text, path);
    const lines = [textField(fields.title), textField(fields.summary), ...body.split("\n")];
    return path.startsWith(`${LAYOUT.knowledge}/raw/`) ? [unitId(body)] : lines.map(linePrint);
  }) as [string[], string[]];
  const pairs = old.length === fresh.length ? old.map((print, at): [string, string] => [print, fresh[at]!]) : [];
  return pairs.filter(([from, to]) => from !== to);
}

async function rewriteFiles(home: Home, holders: Set<string>, remove: Edit, relink: Edit): Promise<void> {
  const prints = new Map<string, string>();
  const reprint = (text: string): string => text.replace(/(?<=")[\da-f]{16}(?=[":])/g, (id) => prints.get(id) ?? id);
  // Records come after the files that they describe.
  const isState = (path: string): number => Number(path.startsWith(".state/"));
  for (const path of survey(home).holders.sort((a, b) => isState(a) - isState(b))) {
    const treatment = treatmentOf(path);
    if (treatment === "session") {
      if (holders.has(path)) await rewriteSession(home, path, remove);
      continue;
    }
    const before = editableText(home, path);
    const linked = relink(before ?? "");
    if (treatment === "delete") {
      if (holders.has(path) || linked !== (before ?? "")) removeFile(home, path);
      continue;
    }
    if (before === undefined) continue;
    const after = {
      markdown: (): string => editMarkdown(linked, path, remove),
      record: (): string => editRecord(reprint(linked), remove),
      json: (): string => editJson(linked, remove),
      plain: (): string => remove(linked),
    }[treatment]();
    if (after === before) continue;
    if (treatment === "markdown") { for (const pair of changedPrints(path, before, after)) prints.set(...pair); }
    replaceFile(`${home.root}/${path}`, after);
  }
}

/** Puts `placeholder` wherever the home has `text`, renames files that are named for it, and remakes derived files. */
export function removeText(home: GovernedHome, text: string, placeholder: string): Promise<void> {
  const [open, find] = [unguarded(home), finder(text)];
  const remove: Edit = (content) => replaceSpans(content, find(content), placeholder);
  return withKnowledge(open, () =>
    withLock(open, "tasks", async () => {
      const paths = sight(open, text).files.map(({ path }) => path);
      const renames = planRenames(paths, text, placeholder.slice(1, -1), (path) => !!stat(`${home.root}/${path}`));
      // Names go first: after a crash, the text in a file is what shows that its name was made from it.
      for (const { from, to } of renames) move(open, from, to);
      const holders = new Set(paths.map((path) => renamedPath(path, renames)));
      await rewriteFiles(open, holders, remove, relinker(renames));
      await rederive(home);
    }));
}
