/**
 * A lease reserves an item's sources against other sessions on this machine, and records what the item showed.
 * @module
 */
import { readJson } from "../../home/derived_files.ts";
import { ifPresent } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { fileInfo, listFiles, locate, removeFile, writeText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Coverage } from "./records.ts";

const FOLDER = `${LAYOUT.local}/leases`;

/** How long an item stays reserved. */
export const LEASE_MINUTES = 30;

/** An item that has been shown and not yet written. */
export interface Lease {
  item: string;
  expires: number;
  /**
   * Whether an MCP server took the lease. The server locks the lease's file, so the lease ends when the server exits.
   */
  isHeld: boolean;
  untrusted: boolean;
  /** Each source, with the day of the newest unit shown, the times of the first and last, and the user's own words. */
  sources: (Coverage & { day: string; since?: string; until?: string; words: string })[];
  /** The pages shown, each with the fingerprint of its file. */
  pages: { path: string; print: string }[];
  /** The ids of the lessons shown. */
  lessons: string[];
  /** The run that the item is part of, and the marks of what it sent. */
  run?: { id: string; marks: string[] };
}

/** The leases that this process holds, by item. */
const held = new Map<string, { file: Deno.FsFile; root: string; lease: Lease }>();

function leasePath(item: string): string {
  return `${FOLDER}/${item}.json`;
}

/** A new item's id: the UTC time and a random suffix. */
export function newItemId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${crypto.randomUUID().slice(0, 8)}`;
}

/** Whether a text from the caller is safe to use as an item's id in a file name. */
export function isItemId(text: string): boolean {
  return /^[\w-]{1,40}$/.test(text);
}

/** An item's lease. An expired lease still allows a write, until another item takes its sources. */
export function readLease(home: Home, item: string): Lease | undefined {
  return isItemId(item) ? readJson<Lease>(home, leasePath(item)) : undefined;
}

/** Every lease on this machine. `isLive` says whether it still reserves its sources. */
export function readLeases(home: Home): (Lease & { isLive: boolean })[] {
  return listFiles(home, FOLDER, ".json").flatMap((path) => {
    const lease = readJson<Lease>(home, path);
    using file = ifPresent(() => Deno.openSync(locate(home, path, "read")));
    if (!lease?.sources || !file) return [];
    return [{ ...lease, isLive: lease.expires > Date.now() && !(lease.isHeld && file.tryLockSync(false)) }];
  });
}

/** Stores a lease. Call it inside `withKnowledgeLock`. */
export function takeLease(home: Home, lease: Lease): void {
  writeText(home, leasePath(lease.item), JSON.stringify(lease));
  if (!lease.isHeld) return;
  const file = Deno.openSync(locate(home, leasePath(lease.item), "read"));
  file.lockSync(true);
  held.set(lease.item, { file, root: home.root, lease });
}

export function endLease(home: Home, item: string): void {
  removeFile(home, leasePath(item));
  held.get(item)?.file.close();
  held.delete(item);
}

/** The unexpired leases that this process holds. */
export function ownLeases(home: Home): Lease[] {
  return [...held.values()].flatMap(({ root, lease }) =>
    root === home.root && lease.expires > Date.now() && fileInfo(home, leasePath(lease.item)) ? [lease] : []
  );
}

/** The id of an item of outside text that this process holds, if there is one. */
export function openOutsideItem(home: Home): string | undefined {
  return ownLeases(home).find(({ untrusted }) => untrusted)?.item;
}

/**
 * Refuses a change to the lessons while this process holds an item of outside text, because that text may have dictated
 * the change. Other sessions and terminals are not affected.
 */
export function refuseWhileCompilingOutsideText(home: Home): void {
  const item = openOutsideItem(home);
  if (item === undefined) return;
  throw new KevinError(
    `Lessons cannot change while outside text is being compiled (item ${item}): only the user's own words become ` +
      "lessons. Finish that item with compile_write. The user can also run `kevin lesson` in a terminal.",
  );
}
