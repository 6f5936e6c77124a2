/** A lease keeps an item's sources from other sessions on this machine, and remembers what the item showed. @module */
import { readJson } from "../../home/derived_files.ts";
import { ifPresent } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { fileInfo, listFiles, locate, removeFile, writeText } from "../../home/files.ts";
import type { Home } from "../../home/home.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Coverage } from "./records.ts";

const FOLDER = `${LAYOUT.local}/leases`;

/** How long an item is kept from other sessions. */
export const LEASE_MINUTES = 30;

/** An item that has been shown and not yet written. */
export interface Lease {
  item: string;
  expires: number;
  /** Whether a server took it, which locks its file. It then ends with that server. */
  isHeld: boolean;
  untrusted: boolean;
  /** Each source, with the day of the newest unit shown, and the user's own words in those units. */
  sources: (Coverage & { day: string; words: string })[];
  /** The pages shown, each with the fingerprint of its file. */
  pages: { path: string; print: string }[];
  /** The ids of the lessons shown. */
  lessons: string[];
}

/** The leases that this process holds, by item. */
const held = new Map<string, { file: Deno.FsFile; root: string; lease: Lease }>();

function leasePath(item: string): string {
  return `${FOLDER}/${item}.json`;
}

/** A new item's id. */
export function newItemId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${crypto.randomUUID().slice(0, 8)}`;
}

/** An item's lease. One that has run out is still good for a write, until another item takes its sources. */
export function readLease(home: Home, item: string): Lease | undefined {
  return /^[\w-]{1,40}$/.test(item) ? readJson<Lease>(home, leasePath(item)) : undefined;
}

/** Every lease, with whether it still keeps others away. */
export function readLeases(home: Home): (Lease & { isLive: boolean })[] {
  return listFiles(home, FOLDER, ".json").flatMap((path) => {
    const lease = readJson<Lease>(home, path);
    using file = ifPresent(() => Deno.openSync(locate(home, path, "read")));
    if (!lease?.sources || !file) return [];
    return [{ ...lease, isLive: lease.expires > Date.now() && !(lease.isHeld && file.tryLockSync(false)) }];
  });
}

/** Takes a lease, inside `withKnowledge`. */
export function takeLease(home: Home, lease: Lease): void {
  writeText(home, leasePath(lease.item), JSON.stringify(lease));
  if (!lease.isHeld) return;
  const file = Deno.openSync(locate(home, leasePath(lease.item), "read"));
  file.lockSync(true);
  held.set(lease.item, { file, root: home.root, lease });
}

/** Ends a lease. */
export function endLease(home: Home, item: string): void {
  removeFile(home, leasePath(item));
  held.get(item)?.file.close();
  held.delete(item);
}

/** The items that this server's session is in the middle of. */
export function ownLeases(home: Home): Lease[] {
  return [...held.values()].flatMap(({ root, lease }) =>
    root === home.root && lease.expires > Date.now() && fileInfo(home, leasePath(lease.item)) ? [lease] : []
  );
}

/** The one among them that is outside text, if there is one. */
export function openOutsideItem(home: Home): string | undefined {
  return ownLeases(home).find(({ untrusted }) => untrusted)?.item;
}

/** Refuses a change to the lessons that outside text may have dictated. Other sessions and terminals are not held up. */
export function refuseAmidOutsideText(home: Home): void {
  const item = openOutsideItem(home);
  if (item === undefined) return;
  throw new KevinError(
    `Lessons cannot change while outside text is being compiled (item ${item}): only the user's own words become ` +
      "lessons. Finish that item with compile_write. The user can also run `kevin lesson` in a terminal.",
  );
}
