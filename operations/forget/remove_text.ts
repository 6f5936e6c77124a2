/** Takes a text out of every file of a home. @module */
import { readJson } from "../../home/derived_files.ts";
import { ifAccessible, isFileError, isWithin, replaceFile, stat } from "../../home/disk.ts";
import { move, removeFile, writeText } from "../../home/files.ts";
import { parseLeniently } from "../../home/frontmatter.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { withLock } from "../../home/lock.ts";
import { unitId } from "../../knowledge/compile/sources.ts";
import { lineFingerprint, textField } from "../../knowledge/pages/page.ts";
import { withKnowledgeLock } from "../../knowledge/transaction.ts";
import type { HomeWithPolicy } from "../../policy/open_home.ts";
import { rewriteSession } from "../../sessions/mod.ts";
import { CONFLICTS } from "../history/state.ts";
import { findText, readSearchable } from "./appearances.ts";
import { textFinder } from "./finder.ts";
import { linkUpdater, planRenames, type Rename, renamedPath } from "./names.ts";
import { rebuildDerived } from "./rebuild_derived.ts";
import { editCompileRecord, editJson, editMarkdown, editPlain, type Removal } from "./rewrite.ts";
import { listHomeFiles, PENDING_RENAMES, rewriteMethodOf, withoutDenyRules } from "./searched_files.ts";

/**
 * Compile records identify notes and lines by fingerprint. This gives the old and new fingerprint of each one that a
 * rewrite changed, so that the records can be updated to match.
 */
export function changedFingerprints(path: string, before: string, after: string): [string, string][] {
  const [old, fresh] = [before, after].map((text) => {
    const { fields, body } = parseLeniently(text, path);
    const lines = [textField(fields.title), textField(fields.summary), ...body.split("\n")];
    return path.startsWith(`${LAYOUT.knowledge}/raw/`) ? [unitId(body)] : lines.map(lineFingerprint);
  }) as [string[], string[]];
  const pairs = old.length === fresh.length ? old.map((id, at): [string, string] => [id, fresh[at]!]) : [];
  return pairs.filter(([from, to]) => from !== to);
}

/** A compile record's text with each of these fingerprints changed to its new one. */
export function withFingerprints(record: string, fingerprints: Map<string, string>): string {
  return record.replace(/(?<=")[\da-f]{16}(?=[":])/g, (id) => fingerprints.get(id) ?? id);
}

async function rewriteFiles(home: Home, matching: Set<string>, removal: Removal, renames: Rename[]): Promise<void> {
  const updateLinks = linkUpdater(renames);
  const fingerprints = new Map<string, string>();
  const rewriteFile = async (path: string): Promise<unknown> => {
    const [method, { text: before, flaw }] = [rewriteMethodOf(path), readSearchable(home, path)];
    const linked = updateLinks(before);
    if (!matching.has(path) && linked === before && method !== "record") return;
    if (method === "session") return await rewriteSession(home, path, (text) => editPlain(updateLinks(text), removal));
    if (method === "delete") return removeFile(home, path);
    if (flaw) return;
    const after = {
      markdown: (): string => editMarkdown(linked, removal),
      record: (): string => editCompileRecord(withFingerprints(linked, fingerprints), removal),
      json: (): string => editJson(linked, removal, path.startsWith(".state/")),
      plain: (): string => editPlain(linked, removal),
    }[method]();
    if (after === before) return;
    replaceFile(`${home.root}/${path}`, after);
    if (method === "markdown") changedFingerprints(path, before, after).forEach((pair) => fingerprints.set(...pair));
  };
  // Records are rewritten last, once the new fingerprints of the files that they describe are known.
  const isState = (path: string): number => Number(path.startsWith(".state/"));
  for (const path of listHomeFiles(home).editable.sort((a, b) => isState(a) - isState(b))) {
    await rewriteFile(path).catch((error) => {
      if (!isFileError(error)) throw error;
    });
  }
}

/** Makes the renames, and returns those that are made but whose links may not be updated, a killed run's included. */
function renameFiles(home: Home, planned: Rename[]): Rename[] {
  const exists = (path: string): boolean => stat(`${home.root}/${path}`) !== undefined;
  const earlier = (readJson<Rename[]>(home, PENDING_RENAMES) ?? []).filter(({ from }) => !exists(from));
  if (planned.length > 0) writeText(home, PENDING_RENAMES, JSON.stringify([...earlier, ...planned]));
  // `move` keeps to the folders that tools may write in.
  const rename = ({ from, to }: Rename): void =>
    isWithin(from, CONFLICTS) ? Deno.renameSync(`${home.root}/${from}`, `${home.root}/${to}`) : move(home, from, to);
  return [...earlier, ...planned.filter((one) => ifAccessible(() => (rename(one), true)))];
}

/**
 * Puts `placeholder` wherever the home has `text`, renames files that are named for it, and remakes derived files. A
 * file that cannot be changed is passed over, so search again to see what is left. Returns the renames.
 */
export function removeText(home: HomeWithPolicy, text: string, placeholder: string): Promise<Rename[]> {
  const unrestricted = withoutDenyRules(home);
  return withKnowledgeLock(unrestricted, () =>
    withLock(unrestricted, "tasks", async () => {
      const paths = findText(unrestricted, text).files.map(({ path }) => path);
      const planned = planRenames(paths, text, placeholder.slice(1, -1), (path) => !!stat(`${home.root}/${path}`));
      // Files are renamed before they are edited. After a crash, only the text in a file shows that its name was made
      // from that text.
      const renames = renameFiles(unrestricted, planned);
      const matching = new Set(paths.map((path) => renamedPath(path, renames)));
      await rewriteFiles(unrestricted, matching, { find: textFinder(text), placeholder }, renames);
      removeFile(unrestricted, PENDING_RENAMES);
      await rebuildDerived(home);
      return renames;
    }));
}
