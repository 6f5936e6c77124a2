/** Finds the other paths that lead to a folder through a mount. Only Linux has bind mounts. @module */
import { join } from "path";
import { isWithin, textOrEmpty } from "./disk.ts";
import { isSameFile } from "./spellings.ts";

/** A folder of a file system, `root`, that is shown at `point`. */
export interface Mount {
  device: string;
  root: string;
  point: string;
}

/** The mounts that this process sees. Deno shows them only to a process with every permission. */
export function readMounts(): Mount[] {
  const unescaped = (field: string): string =>
    field.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(parseInt(code, 8)));
  return textOrEmpty("/proc/self/mountinfo").split("\n").flatMap((line) => {
    const [, , device, root, point] = line.split(" ");
    return device && root && point ? [{ device, root: unescaped(root), point: unescaped(point) }] : [];
  });
}

/** The other paths of the folder at a real path: wherever it, or a folder above it, is mounted a second time. */
export function mountedPaths(path: string, mounts: Mount[]): string[] {
  const paths = mounts.filter(({ point }) => isWithin(path, point)).flatMap((own) => {
    const onDevice = join(own.root, path.slice(own.point.length));
    return mounts.filter(({ device, root }) => device === own.device && isWithin(onDevice, root))
      .map(({ root, point }) => join(point, onDevice.slice(root.length)));
  });
  // A later mount can cover an earlier one.
  return [...new Set(paths)].filter((other) => other !== path && isSameFile(other, path));
}
