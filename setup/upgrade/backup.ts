import { join } from "path";
import { entries, ifPresent, replaceFile } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";

/** A folder for one run's copies, which no earlier run has used. */
export function newBackupFolder(): string {
  return `${LAYOUT.local}/backups/${new Date().toISOString().replaceAll(":", "-")}`;
}

/** Copies files and folders of the home into a backup folder. The first copy of a file stays, and links are not followed. */
export function backUp(root: string, folder: string, paths: string[]): void {
  for (const path of paths) {
    const [source, copy] = [join(root, path), join(root, folder, path)];
    const info = ifPresent(() => Deno.lstatSync(source));
    if (info?.isDirectory) backUp(root, folder, entries(source).map(({ name }) => `${path}/${name}`));
    else if (info?.isFile && !ifPresent(() => Deno.lstatSync(copy))) {
      replaceFile(copy, Deno.readFileSync(source), 0o600);
    }
  }
}
