/** Finds the second copies that a sync tool leaves. It loads no git library, because the server asks at each start. @module */
import { basename, dirname } from "path";
import { isConflictCopy, originalOf } from "../../../home/conflict_copy.ts";
import { ifAccessible } from "../../../home/disk.ts";
import { listFiles } from "../../../home/files.ts";
import type { Home } from "../../../home/home.ts";
import { CONTENT_FOLDERS, LAYOUT } from "../../../home/layout.ts";
import { idInName } from "../../../tasks/format/ids.ts";
import { placeOf } from "../../../tasks/index/project_folders.ts";

/** A second copy of a file. */
export interface Copy {
  path: string;
  original: string;
}

/** Where a task's file would be if it were closed, or else reopened. */
function counterpartOf(path: string): string | undefined {
  const place = idInName(path) && placeOf(path);
  return place ? `${place.folder}/${place.isArchived ? "" : "archive/"}${basename(path)}` : undefined;
}

/** The conflict copies in a home, and each task that is there twice because one machine closed it as another edited it. */
export function findCopies(home: Home): Copy[] {
  const paths = [...CONTENT_FOLDERS, LAYOUT.records].flatMap((folder) =>
    ifAccessible(() => listFiles(home, folder, "")) ?? []
  );
  const known = new Set(paths);
  const isOwn = (path: string): boolean =>
    !path.startsWith(`${LAYOUT.projects}/`) || placeOf(path) !== undefined ||
    dirname(dirname(path)) === LAYOUT.projects;
  const copies = paths.filter(isOwn).flatMap((path): Copy[] => {
    const named = originalOf(path);
    const original = named &&
      [named, counterpartOf(named)].find((other) =>
        other && isConflictCopy(`${home.root}/${path}`, `${home.root}/${other}`)
      );
    return original ? [{ path, original }] : [];
  });
  const twice = paths.filter((path) =>
    placeOf(path)?.isArchived === false && !originalOf(path) && known.has(counterpartOf(path)!)
  );
  return [...copies, ...twice.map((path) => ({ path, original: counterpartOf(path)! }))];
}
