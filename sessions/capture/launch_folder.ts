/** Decides which home or project a session belongs to, by the folder that it was launched in. @module */
import { dirname, isAbsolute, resolve } from "path";
import { ifAccessible, isWithin, realPath, stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";

/** Resolves a launch folder's links, if it is accessible. A hook, for one, cannot look outside its home. */
export function realFolder(folder: string): string {
  const written = resolve("/", folder);
  return ifAccessible(() => realPath(written)) ?? written;
}

/** Whether a folder is in another home that lies inside `root`. */
export function isInNestedHome(folder: string, root: string): boolean {
  for (let at = realFolder(folder); at !== root && isWithin(at, root); at = dirname(at)) {
    if (ifAccessible(() => stat(`${at}/${LAYOUT.marker}`))) return true;
  }
  return false;
}

/** Whether a session launched in this folder belongs to the home or project at `root`. */
export function belongsTo(folder: string, root: string): boolean {
  return isAbsolute(folder) && isWithin(realFolder(folder), root) && !isInNestedHome(folder, root);
}
