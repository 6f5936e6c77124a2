/** How to tell that a file has changed without reading it. @module */

/**
 * A number that differs after any change to a file, or 0 for no file. No program can set `ctime`, so it shows an edit
 * that kept the size and the date.
 */
export function stampOf(info: Deno.FileInfo | undefined): number {
  if (!info) return 0;
  const mixed = Math.imul(Math.imul(info.ino ?? 0, 0x9e3779b1) ^ info.size, 0x85ebca77) ^ Number(info.mtime);
  return (Math.imul(mixed, 0xc2b2ae3d) >>> 0) * 2 ** 20 + Math.floor(Number(info.ctime) / 1000) % 2 ** 20;
}

/** Whether a further edit would be sure to change a file's stamp. Deno gives `ctime` in whole seconds. */
export function isSettled(info: Deno.FileInfo): boolean {
  return Math.abs(Date.now() - Number(info.ctime)) > 2000;
}
