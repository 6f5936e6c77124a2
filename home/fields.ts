/**
 * Reads the fields of frontmatter as people and other programs write them: a key in any case or under another name, a
 * list on one line, tags with a `#`.
 * @module
 */
import { oneLine } from "./text.ts";
import { dateProblem } from "./written_date.ts";

/** Frontmatter, by key. */
export type Fields = Record<string, unknown>;

/** Each field that Kevin reads, with its other names, best first. Case, spaces, `-` and `_` do not matter in a key. */
const OTHER_NAMES: Record<string, string[]> = {
  id: [],
  title: ["name"],
  summary: ["description"],
  type: [],
  status: ["state"],
  priority: ["prio"],
  project: [],
  moved_from: [],
  assignee: ["assignees", "assigned to"],
  labels: ["label", "tags", "tag"],
  aliases: ["alias"],
  created: ["created at", "created on", "created date", "date created", "creation date", "date", "captured"],
  updated: ["updated at", "updated on", "date updated", "last updated", "modified", "date modified", "last modified"],
  due: ["due date", "date due", "due on", "due by", "due at", "deadline", "target date"],
  due_time: [],
  repeat: ["repeats", "recurrence", "recurs", "recur", "recurring"],
  closed: ["closed at", "closed on", "completed at", "completed on", "completed date", "date completed"],
  depends_on: ["dependencies"],
  blocked_by: [],
  parent: [],
  source: [],
  sources: [],
  untrusted: [],
  pinned: ["pin"],
};

/** The fields that hold a date. */
export const DATE_FIELDS: readonly string[] = ["created", "updated", "due", "closed"];

function plainKey(key: string): string {
  return key.toLowerCase().replace(/[-_:\s]/g, "");
}

const SPELLINGS = Object.entries(OTHER_NAMES).flatMap(([name, others]) =>
  [name, ...others].map((other) => [plainKey(other), name] as const)
);
const NAMES = new Map(SPELLINGS);

/** Kevin's name for the field that a key stands for, or `undefined` when Kevin reads no such field. */
export function fieldName(key: string): string | undefined {
  return NAMES.get(key) ?? NAMES.get(plainKey(key));
}

/** A value as lines of text: none when it is empty, several when it is a list. */
export function valuesOf(value: unknown): string[] {
  return [value].flat(8).map((item) =>
    oneLine(typeof item === "object" && item ? JSON.stringify(item) : `${item ?? ""}`)
  ).filter(Boolean);
}

/** The file's keys for one of Kevin's fields. The first is the one that is read: the best name that has a value. */
export function keysFor(fields: Fields, name: string): string[] {
  const keys = Object.keys(fields).filter((key) => fieldName(key) === name);
  const rank = (key: string): number =>
    ([fields[key] ?? ""].flat().every((item) => item === "") ? SPELLINGS.length : 0) +
    SPELLINGS.findIndex(([spelling]) => spelling === plainKey(key));
  return keys.sort((a, b) => rank(a) - rank(b));
}

/** The key under which a field is read and written in this file, such as `Deadline` for `due`. */
export function keyFor(fields: Fields, name: string): string {
  return keysFor(fields, name)[0] ?? name;
}

/** The fields with Kevin's names for their keys, or with only the given `names`. Other keys stay as they are. */
export function knownFields(fields: Fields, names?: readonly string[]): Fields {
  // This is a fast path, for a file that Kevin wrote.
  if (Object.keys(fields).every((key) => (fieldName(key) ?? key) === key)) return fields;
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]) => {
      const name = fieldName(key);
      if (!name || names?.includes(name) === false) return [[key, value]];
      return key === keyFor(fields, name) ? [[name, value]] : key === name ? [] : [[key, value]];
    }),
  );
}

/** The items of a list. One that is written as a line of text is split at its commas. */
export function itemsOf(value: unknown): string[] {
  const values = valuesOf(value);
  return Array.isArray(value) ? values : values.flatMap((line) => line.split(/ ?[,;，、] ?/)).filter(Boolean);
}

/** The tags in a value such as `[a, b]`, `a, b` or `#a #b`, without their `#`. */
export function tagsOf(value: unknown): string[] {
  return itemsOf(value).flatMap((item) => item.startsWith("#") ? item.slice(1).split(" #") : item).filter(Boolean);
}

/** A file's labels. A file may have both `labels` and `tags`, when Kevin wrote one and Obsidian added the other. */
export function labelsOf(fields: Fields): string[] {
  return [...new Set(keysFor(fields, "labels").flatMap((key) => tagsOf(fields[key])))];
}

/** Whether a value says yes. */
export function isYes(value: unknown): boolean {
  return /^(?:true|yes|y|on|1|x)$/i.test(valuesOf(value).join());
}

/** Whether frontmatter marks its file as outside text. Any value of `untrusted` other than `false` or `no` does. */
export function isUntrusted(fields: Fields): boolean {
  return keysFor(fields, "untrusted").some((key) =>
    fields[key] !== undefined && !/^(?:false|no)$/i.test(String(fields[key]))
  );
}

/** Whether text is how people write that there is no date, or nothing to wait for. */
export function isNone(text: string): boolean {
  return /^(?:none|n\/a)$/i.test(text);
}

/** The reason for each date in the fields that cannot be used. */
export function dateProblems(fields: Fields): string[] {
  return DATE_FIELDS.flatMap((name) => {
    const key = keyFor(fields, name);
    const text = valuesOf(fields[key]).join(", ");
    return text && !isNone(text) && dateProblem(key, text) || [];
  });
}

/**
 * Changes to Kevin's fields, as changes to the keys that the file uses. Where it has a field under several names, a
 * field that is being removed goes from all of them, or else it would still be read.
 */
export function underOwnKeys(fields: Fields, changes: Fields): Fields {
  return Object.fromEntries(
    Object.entries(changes).flatMap(([name, value]) => {
      const [key = name, ...others] = keysFor(fields, name);
      return [key, ...value === undefined ? others : []].map((key) => [key, value]);
    }),
  );
}

/** The changes that give a file exactly these labels. Where it has both `labels` and `tags`, each stays in its list. */
export function labelChanges(fields: Fields, labels: string[]): Fields {
  const [key = "labels", ...others] = keysFor(fields, "labels");
  const kept = others.map((other) => [other, tagsOf(fields[other]).filter((tag) => labels.includes(tag))] as const);
  return Object.fromEntries([
    [key, labels.filter((label) => !kept.some(([, tags]) => tags.includes(label)))],
    ...kept.filter(([other, tags]) => tags.length < tagsOf(fields[other]).length),
  ]);
}
