/** Tells whether a file or folder has changed without reading it. @module */

/**
 * A number that differs after any change to a file, or to the list of names in a folder. It is 0 when there is no file.
 * It includes `ctime`, which no program can set, so it also shows an edit that kept the size and the date.
 */
export function fileStamp(info: Deno.FileInfo | undefined): number {
  if (!info) return 0;
  const mixed = Math.imul(Math.imul(info.ino ?? 0, 0x9e3779b1) ^ info.size, 0x85ebca77) ^ (info.mtime?.getTime() ?? 0);
  return (Math.imul(mixed, 0xc2b2ae3d) >>> 0) * 2 ** 20 + Math.floor((info.ctime?.getTime() ?? 0) / 1000) % 2 ** 20;
}

/**
 * Whether a file time is old enough that another change would get a different one. Until then, what was read from the
 * file must not be cached under its stamp. `mtime` is enough for ordinary edits, and `ctime` also covers a program
 * that puts the date back. Deno gives `ctime` in whole seconds, as some disks do for `mtime`.
 */
export function isSettled(time: Date | null | undefined, readAt: number = Date.now()): boolean {
  const tick = Number(time ?? 0) % 1000 === 0 ? 2000 : 50;
  return Number(time ?? 0) < readAt - tick || Number(time) > Date.now() + tick;
}
