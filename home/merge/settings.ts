import { type JsonObject, valueAt } from "../json.ts";
import {
  addEntry,
  canonicalJson,
  entriesOf,
  fromEntries,
  hasEntry,
  removeEntry,
  type SettingsEntry,
} from "./entries.ts";

/** The settings that Kevin wants a file to have. */
export interface DesiredSettings {
  /** These are added once. If the user then changes or removes one, it stays that way. */
  defaults?: JsonObject;
  /** These are restored whenever they are missing or different. */
  enforced?: JsonObject;
}

/** The record of the last merge into a file. */
export interface MergeHistory {
  /** The desired settings that were applied. */
  applied: JsonObject;
  /** The desired settings that were being applied when the process died. The file may or may not have them. */
  interrupted: JsonObject;
  /** The desired settings that the user had written before Kevin did, which Kevin therefore never removes. */
  own: JsonObject;
}

/** The result of a merge, and the record to keep of it. */
export interface MergedSettings {
  value: JsonObject;
  applied: JsonObject;
  own: JsonObject;
  /** The entries that were taken out. */
  removed: SettingsEntry[];
  /** The enforced entries that took the place of a value of the user's. */
  overridden: SettingsEntry[];
}

function keysOf(entries: SettingsEntry[]): Set<string> {
  return new Set(entries.map(canonicalJson));
}

/** Merges the desired settings into a file's, three ways. It changes none of its arguments. `name` is for errors. */
export function mergeSettings(
  actual: JsonObject,
  desired: DesiredSettings,
  history: MergeHistory,
  name: string,
): MergedSettings {
  const [defaults, enforced] = [entriesOf(desired.defaults ?? {}), entriesOf(desired.enforced ?? {})];
  const wanted = [...defaults, ...enforced];
  const applied = entriesOf(history.applied);
  const earlier = [...applied, ...entriesOf(history.interrupted)];
  const [wantedKeys, appliedKeys, earlierKeys] = [keysOf(wanted), keysOf(applied), keysOf(earlier)];
  const ownKeys = keysOf(entriesOf(history.own));

  const value = structuredClone(actual);
  const isObsolete = (entry: SettingsEntry): boolean =>
    !wantedKeys.has(canonicalJson(entry)) && !ownKeys.has(canonicalJson(entry));
  const removed = earlier.filter((entry) => isObsolete(entry) && hasEntry(actual, entry));
  for (const entry of removed) removeEntry(value, entry);
  const own = wanted.filter((entry) =>
    ownKeys.has(canonicalJson(entry)) || (!earlierKeys.has(canonicalJson(entry)) && hasEntry(value, entry))
  );

  const isTaken = ({ kind, path }: SettingsEntry): boolean => kind === "value" && valueAt(value, ...path) !== undefined;
  const declined = new Set(
    applied.filter((entry) => entry.kind === "value" && !hasEntry(actual, entry)).map(({ path }) =>
      canonicalJson(path)
    ),
  );
  for (const entry of defaults) {
    const wasOffered = appliedKeys.has(canonicalJson(entry)) || declined.has(canonicalJson(entry.path));
    if (!wasOffered && !isTaken(entry) && !hasEntry(value, entry)) addEntry(value, entry, name);
  }
  const overridden: SettingsEntry[] = [];
  for (const entry of enforced) {
    if (hasEntry(value, entry)) continue;
    if (isTaken(entry)) overridden.push(entry);
    addEntry(value, entry, name);
  }
  return { value, applied: fromEntries(wanted), own: fromEntries(own), removed, overridden };
}
