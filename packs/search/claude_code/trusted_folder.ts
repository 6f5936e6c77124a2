import { dirname } from "path";
import { isWithin, realPath, stat } from "../../../home/disk.ts";
import { userHome } from "../../../home/places.ts";

const [STICKY, WORLD_WRITABLE] = [0o1000, 0o002];

/**
 * Why hooks must not name a program in this folder, if they must not. They run unasked in every session, so nobody
 * else may be able to put a program at that path, now or after a temporary folder has been emptied.
 */
export function distrustOf(
  folder: string,
  infoOf: (path: string) => Pick<Deno.FileInfo, "uid" | "mode"> | undefined = stat,
): string | undefined {
  if (/[*\p{Cc}]/u.test(folder)) return "its path has a * or a control character, which a rule cannot name";
  const temporary = ["/tmp", "/var/tmp", "/dev/shm", Deno.env.get("TMPDIR") || "/tmp"].map(realPath)
    // An account that is temporary itself loses its settings along with the program.
    .find((root) => isWithin(folder, root) && !isWithin(realPath(userHome()), root));
  if (temporary) return `it is in the temporary folder ${temporary}`;
  for (let path = `${folder}/bin/kevin`; path !== "/"; path = dirname(path)) {
    const { uid, mode } = infoOf(path) ?? {};
    if (uid && uid !== Deno.uid()) return `${path} belongs to another user`;
    // In a sticky folder others can add names, but cannot replace the one that leads on.
    const isShielded = (mode ?? 0) & STICKY && !isWithin(path, folder);
    if ((mode ?? 0) & WORLD_WRITABLE && !isShielded) return `every user can write to ${path}`;
  }
}
