/** Whose a session is, by the folder that it was launched in. @module */
import { dirname, isAbsolute, resolve } from "path";
import { isWithin, realPath, stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";

/** A hook may not look outside its home, and a folder that a transcript names may be closed to this user. */
function ifAllowed<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    const { NotCapable, PermissionDenied, FilesystemLoop } = Deno.errors;
    if ([NotCapable, PermissionDenied, FilesystemLoop].some((kind) => error instanceof kind)) return undefined;
    throw error;
  }
}

/** Where a launch folder really is, as far as this process can tell. */
export function realFolder(folder: string): string {
  const written = resolve("/", folder);
  return ifAllowed(() => realPath(written)) ?? written;
}

/** Whether a folder is in another home that lies inside `root`. */
export function isInNestedHome(folder: string, root: string): boolean {
  for (let at = realFolder(folder); at !== root && isWithin(at, root); at = dirname(at)) {
    if (ifAllowed(() => stat(`${at}/${LAYOUT.marker}`))) return true;
  }
  return false;
}

/** Whether a session launched in this folder belongs to the home or project at `root`. */
export function belongsTo(folder: string, root: string): boolean {
  return isAbsolute(folder) && isWithin(realFolder(folder), root) && !isInNestedHome(folder, root);
}
