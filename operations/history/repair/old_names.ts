/** Forgetting renames the files that were named for the text. Another clone may have used the old names meanwhile. @module */
import { readIfText } from "../../../home/derived_files.ts";
import { isWithin } from "../../../home/disk.ts";
import { documentName } from "../../../home/documents.ts";
import { writeText } from "../../../home/files.ts";
import { parseLeniently } from "../../../home/frontmatter.ts";
import type { Home } from "../../../home/home.ts";
import { isDerived, LAYOUT } from "../../../home/layout.ts";
import type { ForgottenFinder } from "../../../home/redaction/forgotten.ts";
import { FORGOTTEN, replaceSpans } from "../../../home/redaction/span.ts";
import { compileRecordPaths, formatRecord, readRecord } from "../../../knowledge/compile/records.ts";
import { unitId } from "../../../knowledge/compile/sources.ts";
import { linkUpdater, type Rename } from "../../forget/names.ts";
import { listHomeFiles } from "../../forget/searched_files.ts";

/** What stands in a file's name where the text was. */
const GAP = FORGOTTEN.slice(1, -1);
/** The name in a wiki link, or the last one of a path. */
const REFERENCE = /(?<=\[\[|\/)[^[\]|#/"\n]+?(?=\]\]|[|#]|\.md\b)/g;
/** A name that ends in a hash belongs to one file, whatever its words are. */
const HASHED = /-(?:[\da-f]{4}){1,2}$/;

/** The names that these texts use, and that forgetting has taken from one of these files. */
async function findRenames(files: string[], texts: string[], find: ForgottenFinder): Promise<Rename[]> {
  const known = new Set(files.map(documentName));
  const renamed = files.filter((path) => documentName(path).includes(GAP));
  const hashed = renamed.filter((path) => HASHED.test(documentName(path)))
    .map((to) => ({ to, former: new RegExp(`^${documentName(to).split(GAP).map(RegExp.escape).join(".+")}$`, "i") }));
  const renames: Rename[] = [];
  for (const name of new Set(texts.flatMap((text) => text.match(REFERENCE) ?? [])).difference(known)) {
    const without = replaceSpans(name, await find(name), GAP);
    // A name that was cut short has only a part of the text, which `find` does not know.
    const to = renamed.find((path) => documentName(path) === without) ??
      hashed.find(({ former }) => former.test(name))?.to;
    if (to) renames.push({ from: `${name}.md`, to });
  }
  return renames;
}

/** Marks the renamed notes as compiled in their present words, or they would be compiled again. */
function coverAsRewritten(home: Home, path: string, renames: Rename[]): void {
  const record = readRecord(home, path);
  if (!record) return;
  const covered = record.covered.map((entry) => {
    const text = renames.some(({ to }) => to === entry.key) && !entry.units.join().includes(":") &&
      readIfText(home, entry.key);
    return text ? { ...entry, units: [unitId(parseLeniently(text, entry.key).body)] } : entry;
  });
  writeText(home, path, formatRecord({ ...record, covered }));
}

/** Brings links, sources and compile records up to date with those renames. Says whether any was out of date. */
export async function updateOldNames(home: Home, find: ForgottenFinder): Promise<boolean> {
  const files = listHomeFiles(home).editable.filter((path) => path.endsWith(".md") && !isWithin(path, ".state"));
  if (!files.some((path) => documentName(path).includes(GAP))) return false;
  const records = new Set(compileRecordPaths(home));
  const texts = new Map(
    [...files.filter((path) => !isWithin(path, LAYOUT.sessions) && !isDerived(path)), ...records]
      .map((path) => [path, readIfText(home, path) ?? ""]),
  );
  const renames = await findRenames(files, [...texts.values()], find);
  const updateLinks = linkUpdater(renames);
  let isChanged = false;
  for (const [path, text] of texts) {
    const updated = updateLinks(text);
    if (updated === text) continue;
    writeText(home, path, updated);
    if (records.has(path)) coverAsRewritten(home, path, renames);
    isChanged = true;
  }
  return isChanged;
}
