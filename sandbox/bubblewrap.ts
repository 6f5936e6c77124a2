/** The sandbox on Linux, as bubblewrap's arguments. @module */
import { isWithin } from "../home/disk.ts";
import { childrenOf, type Confinement } from "./confinement.ts";
import { parentOf, type Survey, withParents } from "./survey.ts";

type Mode = "write" | "read" | "hide file" | "hide folder";

/** The mounts of a sandbox, and the missing paths at which they need a placeholder. */
export interface Mounts {
  args: string[];
  placeholders: string[];
}

function mountArguments(path: string, mode: Mode): string[] {
  switch (mode) {
    case "write":
      return ["--bind", path, path];
    case "read":
      return ["--ro-bind", path, path];
    // No device works on such a mount, so reading the file fails instead of giving nothing.
    case "hide file":
      return ["--ro-bind", "/dev/null", path];
    case "hide folder":
      return ["--tmpfs", path, "--remount-ro", path];
  }
}

/**
 * Plans the mounts. A missing path can be protected only by mounting something on it, which is done only in `home`:
 * elsewhere a placeholder would get in the way of the user's own programs.
 */
export function planMounts(survey: Survey, confinement: Confinement, home: string, userHome: string): Mounts {
  const { writable, restrictions, links } = confinement;
  const modes = new Map<string, Mode>([["/", "read"]]);
  const modeAt = (path: string): Mode => modes.get([...withParents(path), "/"].find((at) => modes.has(at))!)!;
  const isRestricted = (path: string): boolean => restrictions.some(({ real }) => isWithin(path, real));
  // The user's own folder is not opened by lying in the temporary one.
  if (!writable.includes("/") && isWithin(userHome, "/tmp") && userHome !== "/tmp") modes.set(userHome, "read");
  // Each is a mount of its own, so a folder cannot be renamed out of one that is searched for protected names.
  for (const path of writable) if (!isRestricted(path)) modes.set(path, "write");

  const placeholders: string[] = [];
  const pinned = new Set<string>();
  for (const restriction of restrictions.toSorted((a, b) => a.real.length - b.real.length)) {
    const { real, kind, isHidden } = restriction;
    const current = modeAt(real);
    if (current.startsWith("hide")) continue;
    if (kind === "missing") {
      const isReserved = current === "write" && isWithin(real, home) && survey.look(parentOf(real)).kind === "folder";
      if (!isReserved) continue;
      placeholders.push(real);
      modes.set(real, isHidden ? "hide folder" : "read");
    } else if (isHidden) modes.set(real, kind === "file" ? "hide file" : "hide folder");
    else if (current === "write") modes.set(real, "read");
    withParents(parentOf(real)).forEach((folder) => pinned.add(folder));
  }
  // A mount point cannot be renamed, which would take what is in it out of its rule, or from under the next
  // command's mount.
  for (const folder of pinned) if (modeAt(folder) === "write") modes.set(folder, "write");
  // Nothing can be mounted on a link, so its folder takes no change of names, and what is in it stays writable.
  for (const folder of new Set(links.map((link) => parentOf(link)))) {
    if (modeAt(folder) !== "write") continue;
    for (const child of childrenOf(survey, folder)) if (!modes.has(child)) modes.set(child, "write");
    modes.set(folder, "read");
  }

  const [root, ...rest] = [...modes].sort(([a], [b]) => a.length - b.length).map((mount) => mountArguments(...mount));
  // Root needs no power to write the kernel's settings, some of which name a program to run.
  const settings = Deno.uid() === 0 ? ["/proc/sys", "/sys"].flatMap((path) => mountArguments(path, "read")) : [];
  const kernel = ["--dev", "/dev", "--proc", "/proc", ...settings];
  return { args: [...root!, ...kernel, ...rest.flat()], placeholders };
}
