/**
 * Settings seen as a set of entries: each value at its path, each item of a list, and each hook handler. Kevin adds
 * and removes whole entries, so the user's own stay, even in the same list or hook group.
 * @module
 */
import { KevinError } from "../error.ts";
import { isObject, type Json, type JsonObject, valueAt } from "../json.ts";

/** A value, a list item or a hook handler in a settings file. */
export interface SettingsEntry {
  kind: "value" | "item" | "handler";
  path: string[];
  value: Json;
  /** For a handler, the matcher of its hook group. */
  matcher?: Json;
  /** For a handler, whether its group makes the event's hooks run one after another. */
  sequential?: true;
}

/** The values of these keys are single entries: a list whose order matters, or an object that is only valid whole. */
const INDIVISIBLE_KEYS = new Set(["args", "source"]);

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  const sorted = (_: string, item: unknown): unknown =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => a < b ? -1 : 1)) : item;
  return JSON.stringify(value, sorted);
}

function isHookGroup(item: Json): item is JsonObject & { hooks: Json[] } {
  return isObject(item) && Array.isArray(item.hooks);
}

/** The entries of a value, in order. */
export function entriesOf(value: Json, path: string[] = []): SettingsEntry[] {
  if (INDIVISIBLE_KEYS.has(path.at(-1) ?? "")) return [{ kind: "value", path, value }];
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => entriesOf(item, [...path, key]));
  if (!Array.isArray(value)) return [{ kind: "value", path, value }];
  return value.flatMap((item): SettingsEntry[] =>
    isHookGroup(item)
      ? item.hooks.map((handler) => ({
        kind: "handler",
        path,
        value: handler,
        matcher: item.matcher,
        ...item.sequential === true && { sequential: true },
      }))
      : [{ kind: "item", path, value: item }]
  );
}

/** Whether the settings have this entry. A handler counts if it runs the same command, whatever its other options. */
export function hasEntry(settings: JsonObject, entry: SettingsEntry): boolean {
  const identity = ({ kind, value }: SettingsEntry): string =>
    canonicalJson(kind === "handler" ? [valueAt(value, "command"), valueAt(value, "args"), entry.matcher] : value);
  const present = valueAt(settings, ...entry.path);
  return present !== undefined &&
    entriesOf(present, entry.path).some((other) =>
      other.kind === entry.kind && other.matcher === entry.matcher && identity(other) === identity(entry)
    );
}

/** Adds an entry to the settings. `name` is the file's name, for errors. */
export function addEntry(
  settings: JsonObject,
  { kind, path, value, matcher, sequential }: SettingsEntry,
  name: string,
): void {
  const refuse = (keys: string[], type: string): never => {
    throw new KevinError(`Cannot update ${name}: ${keys.join(".")} must be ${type}. Nothing was changed; fix it.`);
  };
  const parent = path.slice(0, -1).reduce((at: JsonObject, key, depth) => {
    const next = at[key] ??= {};
    return isObject(next) ? next : refuse(path.slice(0, depth + 1), "an object");
  }, settings);
  const key = path.at(-1)!;
  if (kind === "value") return void (parent[key] = structuredClone(value));
  const list = parent[key] ??= [];
  if (!Array.isArray(list)) return refuse(path, "a list");
  list.push(
    kind === "item"
      ? value
      : { ...matcher !== undefined && { matcher }, ...sequential && { sequential }, hooks: [value] },
  );
}

/** Takes an entry out of the settings, with any object or list that this leaves empty. */
export function removeEntry(settings: JsonObject, entry: SettingsEntry, depth = 0): void {
  const key = entry.path[depth]!;
  const present = settings[key];
  if (present === undefined) return;
  const isEntryValue = (item: Json): boolean => canonicalJson(item) === canonicalJson(entry.value);
  const wasEmpty = isEmpty(present);
  if (depth < entry.path.length - 1) {
    if (isObject(present)) removeEntry(present, entry, depth + 1);
  } else if (entry.kind === "value") {
    if (isEntryValue(present)) delete settings[key];
  } else if (Array.isArray(present)) {
    settings[key] = present.flatMap((item): Json[] => {
      if (entry.kind === "item") return isEntryValue(item) ? [] : [item];
      if (!isHookGroup(item) || item.matcher !== entry.matcher || !item.hooks.some(isEntryValue)) return [item];
      const hooks = item.hooks.filter((handler) => !isEntryValue(handler));
      return hooks.length > 0 ? [{ ...item, hooks }] : [];
    });
  }
  if (!wasEmpty && isEmpty(settings[key])) delete settings[key];
}

function isEmpty(value: Json | undefined): boolean {
  return typeof value === "object" && value !== null && Object.keys(value).length === 0;
}

/** The settings that hold exactly these entries. */
export function fromEntries(entries: SettingsEntry[]): JsonObject {
  const settings: JsonObject = {};
  for (const entry of entries) if (!hasEntry(settings, entry)) addEntry(settings, entry, "Kevin's own settings");
  return settings;
}
