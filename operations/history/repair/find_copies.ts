/** Finds the second copies that a sync tool leaves. It loads no git library, because the server asks at each start. @module */
import { basename } from "path";
import { copiesAtTop, isConflictCopy, originalOf } from "../../../home/conflict_copy.ts";
import { ifAccessible, isWithin, parentFolders, stat } from "../../../home/disk.ts";
import { isDocument } from "../../../home/documents.ts";
import { listFiles } from "../../../home/files.ts";
import type { Home } from "../../../home/home.ts";
import { CONTENT_FOLDERS, LAYOUT } from "../../../home/layout.ts";
import { idInName } from "../../../tasks/format/ids.ts";
import { placeOf } from "../../../tasks/index/project_folders.ts";
import { isGuarded } from "../guarded_paths.ts";

/** A second copy of a file. */
export interface Copy {
  path: string;
  original: string;
  /** Kevin leaves to the user a copy of instructions, of code, or of what a rule protects. Anyone can make such a copy. */
  isMergeable: boolean;
}

/** Where a task's file would be if it were closed, or else reopened. */
function counterpartOf(path: string): string | undefined {
  const place = idInName(path) && placeOf(path);
  return place ? `${place.folder}/${place.isArchived ? "" : "archive/"}${basename(path)}` : undefined;
}

/** Whether a file is in a repository of its own, such as a project's code. */
function isInOtherRepository(home: Home, path: string): boolean {
  return parentFolders(path).slice(1).some((folder) => ifAccessible(() => stat(`${home.root}/${folder}/.git`)));
}

/** The conflict copies in a home, and each task that is there twice because one machine closed it as another edited it. */
export function findCopies(home: Home): Copy[] {
  const paths = [...CONTENT_FOLDERS, LAYOUT.records].flatMap((folder) =>
    ifAccessible(() => listFiles(home, folder, "")) ?? []
  );
  const known = new Set(paths);
  const copies = paths.flatMap((path) => {
    const named = originalOf(path);
    const original = named &&
      [named, counterpartOf(named)].find((other) =>
        other && isConflictCopy(`${home.root}/${path}`, `${home.root}/${other}`)
      );
    return original && !path.includes("/node_modules/") ? [{ path, original }] : [];
  });
  const twice = paths.filter((path) =>
    placeOf(path)?.isArchived === false && !originalOf(path) && known.has(counterpartOf(path)!)
  );
  const isMergeable = ({ path, original }: Omit<Copy, "isMergeable">): boolean =>
    !isGuarded(original) && !isInOtherRepository(home, path) &&
    (isDocument(path) || !isWithin(path, LAYOUT.projects)) &&
    (isWithin(path, LAYOUT.sessions) || isWithin(path, LAYOUT.records) ||
      !home.denial(`${home.root}/${original}`, "write"));
  return [
    ...[...copies, ...twice.map((path) => ({ path, original: counterpartOf(path)! }))]
      .map((copy) => ({ ...copy, isMergeable: isMergeable(copy) })),
    ...copiesAtTop(home.root).map((path) => ({ path, original: originalOf(path)!, isMergeable: false })),
  ];
}
