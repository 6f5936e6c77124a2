/** Kevin's five hooks and three rules in the user's own settings. @module */
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { type JsonObject, parseObject, valueAt } from "../../../home/json.ts";
import { addEntry, canonicalJson, entriesOf, removeEntry, type SettingsEntry } from "../../../home/merge/entries.ts";
import { editJsonText } from "../../../home/merge/json_text.ts";
import { allowRules, COMMAND_WORDS, singleQuoted } from "./command_forms.ts";
import { HOOK_EVENTS } from "./payload.ts";

/** A list or object that was empty before the install, with its original text. Uninstalling restores it. */
export interface EmptyContainer {
  path: string[];
  text: string;
}

// These match the entries of any copy of Kevin, so that a new install replaces an old one's.
const OWN_RULE = new RegExp(`^Bash\\(.*/bin/kevin['"]? ${COMMAND_WORDS.join(" ")}:\\*\\)$`);
const OWN_STOP_COMMAND = /^('.*\/bin\/kevin') search-hook stop; \1 search-hook send <\/dev\/null >\/dev\/null 2>&1 &$/;

function handler(program: string, hook: string): JsonObject {
  if (hook !== "stop") return { type: "command", command: program, args: ["search-hook", hook], timeout: 10 };
  // The shell runs the export in the background, because Claude Code kills `async` hooks when a headless run ends.
  const run = `${singleQuoted(program)} search-hook`;
  return { type: "command", command: `${run} stop; ${run} send </dev/null >/dev/null 2>&1 &`, timeout: 10 };
}

function wantedEntries(program: string): SettingsEntry[] {
  return [
    ...Object.entries(HOOK_EVENTS).map(([hook, event]): SettingsEntry => ({
      kind: "handler",
      path: ["hooks", event],
      matcher: event === "PreToolUse" ? "Bash|PowerShell" : undefined,
      value: handler(program, hook),
    })),
    ...allowRules(program).map((value): SettingsEntry => ({ kind: "item", path: ["permissions", "allow"], value })),
  ];
}

function isOwn({ kind, path, value }: SettingsEntry): boolean {
  if (kind === "item") return path.join(".") === "permissions.allow" && OWN_RULE.test(`${value}`);
  if (kind !== "handler") return false;
  const [command, args] = [`${valueAt(value, "command")}`, valueAt(value, "args")];
  return Array.isArray(args)
    ? command.endsWith("/bin/kevin") && args[0] === "search-hook"
    : OWN_STOP_COMMAND.test(command);
}

function nodeAt(text: string, path: string[]): Node | undefined {
  const root = parseTree(text.replace(/^\uFEFF/, " "), [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

/** Whether the settings hold any of Kevin's entries. `name` is the file's name in error messages. */
export function hasSearchEntries(text: string, name: string): boolean {
  return entriesOf(parseObject(text, name)).some(isOwn);
}

/** The lists and objects that the install adds to, and that exist but are empty. */
export function emptyContainersIn(text: string): EmptyContainer[] {
  const lists = [["permissions", "allow"], ...Object.values(HOOK_EVENTS).map((event) => ["hooks", event])];
  if (!nodeAt(text, [])) return [{ path: [], text }];
  return [[], ["permissions"], ["hooks"], ...lists].flatMap((path) => {
    const node = nodeAt(text, path);
    if (node?.children?.length !== 0) return [];
    return [{ path, text: path.length === 0 ? text : text.slice(node.offset, node.offset + node.length) }];
  });
}

/** Adds the entries for `program` and removes Kevin's other ones. Entries that are already right do not move. */
export function withSearchEntries(text: string, name: string, program: string): string {
  const settings = parseObject(text, name);
  const missing = new Map(wantedEntries(program).map((entry) => [canonicalJson(entry), entry]));
  const own = Map.groupBy(entriesOf(settings).filter(isOwn), (entry) => canonicalJson(entry));
  const stale = [...own].filter(([key, copies]) => copies.length > 1 || !missing.delete(key));
  for (const [, [entry]] of stale) removeEntry(settings, entry!);
  for (const entry of missing.values()) addEntry(settings, entry, name);
  return editJsonText(text, settings);
}

export function withoutSearchEntries(text: string, name: string, blanks: EmptyContainer[]): string {
  const settings = parseObject(text, name);
  const own = entriesOf(settings).filter(isOwn);
  if (own.length === 0) return text;
  for (const entry of own) removeEntry(settings, entry);
  const emptied = blanks.filter(({ path }) => Object.keys(valueAt(settings, ...path) ?? {}).length === 0);
  const whole = emptied.find(({ path }) => path.length === 0);
  if (whole) return whole.text;
  for (const { path, text } of emptied) {
    addEntry(settings, { kind: "value", path, value: text[0] === "[" ? [] : {} }, name);
  }
  return emptied.reduce((edited, blank) => {
    const { offset, length } = nodeAt(edited, blank.path)!;
    return edited.slice(0, offset) + blank.text + edited.slice(offset + length);
  }, editJsonText(text, settings));
}
