/** Decides which home or project a session belongs to, by the folder that it was launched in. @module */
import { dirname, isAbsolute, resolve } from "path";
import { ifAccessible, isWithin, realPath, stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { respell } from "../../home/spellings.ts";

/**
 * Resolves a launch folder's links, if it is accessible: a hook, for one, cannot look outside its home. A folder in the
 * home at `root` is spelled as that is.
 */
export function realFolder(folder: string, root: string): string {
  const written = resolve("/", folder);
  return respell(ifAccessible(() => realPath(written)) ?? written, root);
}

/** Whether a folder is in another home that lies inside `root`. */
export function isInNestedHome(folder: string, root: string): boolean {
  for (let at = realFolder(folder, root); at !== root && isWithin(at, root); at = dirname(at)) {
    if (ifAccessible(() => stat(`${at}/${LAYOUT.marker}`))) return true;
  }
  return false;
}

/** Whether a session launched in this folder belongs to the home or project at `root`. */
export function belongsTo(folder: string, root: string): boolean {
  return isAbsolute(folder) && isWithin(realFolder(folder, root), root) && !isInNestedHome(folder, root);
}
