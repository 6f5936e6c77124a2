import { dirname } from "path";
import { isWithin, realPath, stat } from "../../../home/disk.ts";
import { userHome } from "../../../home/places.ts";

const [STICKY, WORLD_WRITABLE] = [0o1000, 0o002];

/**
 * Why hooks must not run a program from this folder, or `undefined` if they may. Hooks run without approval in every
 * session, so no other user may be able to put a program there, now or after a temporary folder is emptied.
 */
export function reasonToDistrust(
  folder: string,
  infoOf: (path: string) => Pick<Deno.FileInfo, "uid" | "mode"> | undefined = stat,
): string | undefined {
  if (/[*\p{Cc}]/u.test(folder)) return "its path has a * or a control character, which a rule cannot name";
  const temporary = ["/tmp", "/var/tmp", "/dev/shm", Deno.env.get("TMPDIR") || "/tmp"].map(realPath)
    // If the user's home directory is in the same temporary folder, the hooks are deleted along with the program.
    .find((root) => isWithin(folder, root) && !isWithin(realPath(userHome()), root));
  if (temporary) return `it is in the temporary folder ${temporary}`;
  for (let path = `${folder}/bin/kevin`; path !== "/"; path = dirname(path)) {
    const { uid, mode } = infoOf(path) ?? {};
    if (uid && uid !== Deno.uid()) return `${path} belongs to another user`;
    // Other users can add entries to a sticky parent folder, but cannot replace the one that leads to Kevin.
    const isStickyParent = (mode ?? 0) & STICKY && !isWithin(path, folder);
    if ((mode ?? 0) & WORLD_WRITABLE && !isStickyParent) return `every user can write to ${path}`;
  }
}
