/** The secret stores that a home's agent could reach apart from the one at the home's own path. @module */
import { join } from "path";
import { ifAccessible, stat } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import { mountedPaths, readMounts } from "../../home/mounts.ts";
import { launchedHomesIn } from "../launch/launch_folder.ts";
import { readWiringState } from "../wiring_state.ts";

/**
 * The stores of this machine's other homes, and every store's other paths through a mount. One that the wiring already
 * hides stays listed when it is gone, since a disk may only be unmounted.
 */
export function otherStores(root: string): string[] {
  const [own, mounts] = [join(root, LAYOUT.secrets), readMounts()];
  const stores = [own, ...launchedHomesIn("/").map((home) => join(home, LAYOUT.secrets))]
    .filter((store) => ifAccessible(() => stat(store)))
    .flatMap((store) => [store, ...mountedPaths(store, mounts)]);
  const wired = readWiringState(root)?.found?.stores ?? [];
  // A sandbox knows a folder under any capitals.
  return [...new Set([...wired, ...stores])].filter((store) => store.toLowerCase() !== own.toLowerCase()).sort();
}
