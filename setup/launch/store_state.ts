/** Tells the guard, which may not look into the secret store, whether there is anything in it. @module */
import { basename, join } from "path";
import { entries, ifAccessible, replaceFile } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { launchFolder } from "./launch_folder.ts";

/** It marks an empty store, so that a store counts as holding keys when the marker cannot be written. */
function markerPath(root: string): string {
  return join(launchFolder(root), "guard.flags.empty-store");
}

/** Records whether the store is empty. */
export function recordStoreState(root: string): void {
  const store = join(root, LAYOUT.secrets);
  const isBlank = (name: string): boolean =>
    name === basename(LAYOUT.sentinel) ||
    (name === basename(LAYOUT.keys) && !/^\s*[^#\s]/m.test(Deno.readTextFileSync(join(store, name))));
  ifAccessible(() => Deno.removeSync(markerPath(root)));
  ifAccessible(() => entries(store).every(({ name }) => isBlank(name)) && replaceFile(markerPath(root), ""));
}

/** Whether the store may hold a key. */
export function holdsKeys(root: string): boolean {
  return !ifAccessible(() => Deno.statSync(markerPath(root)));
}
