/** Reverts a compiled item. @module */
import { readJson } from "../../home/derived_files.ts";
import { KevinError } from "../../home/error.ts";
import { readText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { mergeTemplate } from "../../home/merge/text.ts";
import { refreshCatalogue } from "../pages/catalogue.ts";
import { isCompiledPage, MEMORY_HISTORY } from "../pages/list.ts";
import { type FileChange, transact, withKnowledgeLock } from "../transaction.ts";
import { compileRecordPath, compileRecordPaths, readRecord } from "./records.ts";
import { sourceKey } from "./sources.ts";
import { MAX_UNDO, type UndoData, undoPaths } from "./undo_data.ts";
import { pageReversal } from "./undo_page.ts";

/** The item that was undone, and the pages and lessons that are back as they were. */
export interface UndoResult {
  item: string;
  restored: string[];
}

function isCitedByAnother(home: Home, item: string, path: string, source: string): boolean {
  return compileRecordPaths(home).some((record) =>
    record !== compileRecordPath(item) &&
    readRecord(home, record)?.pages.some((page) => page.path === path && page.from.includes(sourceKey(source)))
  );
}

/** The change that reverses `change`. Later edits to other lines of the file are kept. */
function reversal(home: Home, { path, before, after }: FileChange, item: string): FileChange {
  const current = readText(home, path);
  if (current === after || current === before || !path.startsWith(`${LAYOUT.knowledge}/`)) {
    return { path, before: current, after: before };
  }
  if (current !== undefined && before !== undefined && after !== undefined) {
    const { text, conflicts } = mergeTemplate(current, after, before);
    if (conflicts === 0) return { path, before: current, after: text };
  }
  const isPage = isCompiledPage(path) || path === LAYOUT.memory || path === MEMORY_HISTORY;
  const byLine = isPage && current !== undefined &&
    pageReversal({ path, before, after }, current, (source) => isCitedByAnother(home, item, path, source));
  if (byLine) return byLine;
  throw new KevinError(
    `Cannot undo ${item}: what it wrote in ${path} has changed since. Nothing was changed. ` +
      "Undo the later items first, or edit the file by hand.",
  );
}

/** Reverts an item, by default the last one written on this machine. Its material is pending again. */
export function compileUndo(home: Home, item?: string): Promise<UndoResult> {
  return withKnowledgeLock(home, async () => {
    const path = undoPaths(home).findLast((path) => item === undefined || path.endsWith(`-${item}.json`));
    const data = path && readJson<UndoData>(home, path);
    if (!data) {
      throw new KevinError(
        `There is no ${item === undefined ? "item" : `item "${item}"`} to undo. ` +
          `Undo reaches the last ${MAX_UNDO} items compiled on this machine; for others, use git.`,
      );
    }
    transact(home, [...data.changes.map((change) => reversal(home, change, data.item)), {
      path,
      before: readText(home, path),
    }]);
    await refreshCatalogue(home);
    return {
      item: data.item,
      restored: data.changes.map(({ path }) => path).filter((path) => path.startsWith(`${LAYOUT.knowledge}/`)),
    };
  });
}
