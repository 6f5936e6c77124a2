/**
 * The few files and folders in which a new turn is likely to show. While none of them has changed, session-start
 * need not search the hosts' folders, however much they hold.
 * @module
 */
import type { Home } from "../../home/home.ts";
import { transcriptFolders } from "../../hosts/manifest.ts";
import { MANIFESTS } from "../../hosts/mod.ts";
import { readDerived, stampOf, writeDerived } from "./bookmark.ts";

/** A change anywhere else, as when an old session is resumed with the hooks off, waits at most this long. */
const TRUSTED_MS = 60 * 60_000;
const WATCHED_OF_EACH = 48;

/** A path with its stamp. */
export type Stamped = { path: string; stamp: string };

interface Watch {
  places: string;
  at: number;
  watched: Stamped[];
}

/** What a search depends on besides the files: where the home is, and where this launch's hosts keep theirs. */
export function placesOf(home: Home): string {
  return [home.root, ...MANIFESTS.flatMap(transcriptFolders)].join("\n");
}

/** Whether a recent search found everything captured, and nothing that it watches has changed since. */
export function isCaughtUp(home: Home): boolean {
  const { places, at = 0, watched } = readDerived<Watch>(home, "watch") ?? {};
  return places === placesOf(home) && Math.abs(Date.now() - at) < TRUSTED_MS && Array.isArray(watched) &&
    watched.every(({ path, stamp }) => stampOf(path) === stamp);
}

/** Notes a finished search: `always` is watched whole, and each of `groups` by its most recently changed. */
export function watch(home: Home, always: Stamped[], ...groups: Stamped[][]): void {
  const newest = groups.flatMap((group) =>
    group.toSorted((a, b) => parseInt(b.stamp) - parseInt(a.stamp)).slice(0, WATCHED_OF_EACH)
  );
  const watched = [...always, ...newest].map(({ path, stamp }) => ({ path, stamp }));
  writeDerived(home, "watch", { places: placesOf(home), at: Date.now(), watched } satisfies Watch);
}
