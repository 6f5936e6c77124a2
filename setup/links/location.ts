import { join } from "path";
import { isWithin, realPath, stat } from "../../home/disk.ts";
import { findHome } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import { stateFolder, userHome } from "../../home/places.ts";
import { hostFolder, settingsFolder } from "../../hosts/manifest.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { findInstall } from "../install.ts";
import { launchedHomesIn } from "../launch/launch_folder.ts";

/** Why the real path `folder` cannot be linked to the home at `root`, if it cannot. */
export function linkObstacle(folder: string, root: string): string | undefined {
  if (!stat(folder)) return "it does not exist";
  if (!stat(folder)!.isDirectory) return "it is a file";
  if (/\p{Cc}/u.test(folder)) return "its path has a control character";
  if (isWithin(realPath(userHome()), folder)) return "it holds your whole home directory";
  const around = findHome(folder);
  // A marker alone makes no home, as any repository can have one. Git does not carry the secret store.
  if (around && stat(join(around, LAYOUT.sentinel))) return `it is part of the home ${around}`;
  const inside = isWithin(root, folder) ? root : launchedHomesIn(folder)[0];
  if (inside) return `it holds the home ${inside}`;
  const own = [findInstall(), stateFolder(), ...MANIFESTS.map(hostFolder), ...MANIFESTS.map(settingsFolder)].map(
    realPath,
  );
  const held = own.find((path) => isWithin(path, folder));
  return held && `it holds ${held}, which the agent must not write`;
}
