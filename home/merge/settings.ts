import { type JsonObject, valueAt } from "../json.ts";
import { addEntry, canonical, entriesOf, type Entry, fromEntries, hasEntry, removeEntry } from "./entries.ts";

/** What Kevin wants in a settings file. */
export interface Wish {
  /** Offered once. What the user then changes or removes stays as they left it. */
  defaults?: JsonObject;
  /** Put back whenever it is missing or different. */
  enforced?: JsonObject;
}

/** What the last merge into a file left on record. */
export interface History {
  /** The wish that was applied. */
  applied: JsonObject;
  /** A wish that was being applied when the process died. The file may or may not hold it. */
  interrupted: JsonObject;
  /** The part of those wishes that the user had written first, which Kevin therefore never removes. */
  own: JsonObject;
}

/** The result of a merge, and the record to keep of it. */
export interface Merged {
  value: JsonObject;
  applied: JsonObject;
  own: JsonObject;
  /** The entries that were taken out. */
  removed: Entry[];
  /** The enforced entries that took the place of a value of the user's. */
  overridden: Entry[];
}

function keysOf(entries: Entry[]): Set<string> {
  return new Set(entries.map(canonical));
}

/** Brings a file's settings to a wish, three ways. Pure. `name` is the file's, for errors. */
export function mergeSettings(actual: JsonObject, wish: Wish, history: History, name: string): Merged {
  const [defaults, enforced] = [entriesOf(wish.defaults ?? {}), entriesOf(wish.enforced ?? {})];
  const wanted = [...defaults, ...enforced];
  const applied = entriesOf(history.applied);
  const earlier = [...applied, ...entriesOf(history.interrupted)];
  const [wantedKeys, appliedKeys, earlierKeys] = [keysOf(wanted), keysOf(applied), keysOf(earlier)];
  const ownKeys = keysOf(entriesOf(history.own));

  const value = structuredClone(actual);
  const isObsolete = (entry: Entry): boolean => !wantedKeys.has(canonical(entry)) && !ownKeys.has(canonical(entry));
  const removed = earlier.filter((entry) => isObsolete(entry) && hasEntry(actual, entry));
  for (const entry of removed) removeEntry(value, entry);
  const own = wanted.filter((entry) =>
    ownKeys.has(canonical(entry)) || (!earlierKeys.has(canonical(entry)) && hasEntry(value, entry))
  );

  const isTaken = ({ kind, path }: Entry): boolean => kind === "value" && valueAt(value, ...path) !== undefined;
  const declined = new Set(
    applied.filter((entry) => entry.kind === "value" && !hasEntry(actual, entry)).map(({ path }) => canonical(path)),
  );
  for (const entry of defaults) {
    const wasOffered = appliedKeys.has(canonical(entry)) || declined.has(canonical(entry.path));
    if (!wasOffered && !isTaken(entry) && !hasEntry(value, entry)) addEntry(value, entry, name);
  }
  const overridden: Entry[] = [];
  for (const entry of enforced) {
    if (hasEntry(value, entry)) continue;
    if (isTaken(entry)) overridden.push(entry);
    addEntry(value, entry, name);
  }
  return { value, applied: fromEntries(wanted), own: fromEntries(own), removed, overridden };
}
