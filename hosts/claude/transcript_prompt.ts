/** Claude Code writes much besides the user's words in `user` rows. This tells them apart. @module */
import { type Json, type JsonObject, valueAt } from "../../home/json.ts";
import { partsOf, said, textsOf } from "../common/messages.ts";
import type { TranscriptEvent } from "../transcript.ts";

/** Context that the host puts before or after a prompt. */
const WRAPPERS = ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "user-prompt-submit-hook"];

const NOT_THE_USER = new RegExp(
  "^\\s*(?:<(?:local-command-\\w+|bash-stdout|bash-stderr|task-notification|teammate-message|session-start-hook)[ >]|" +
    "\\[Request interrupted by user|Caveat: The messages below were generated|Base directory for this skill: |" +
    "This session is being continued from a previous conversation)",
);

/** Built-in commands whose arguments are a setting, and say nothing. */
const SETTING =
  /^\/(?:model|effort|fast|theme|color|config|login|resume|rename|permissions|mcp|plugin|add-dir|export)$/;

function withoutWrappers(text: string): string {
  for (let before = ""; text !== before && text.includes("<");) {
    before = text;
    for (const tag of WRAPPERS) {
      const [open, close] = [`<${tag}>`, `</${tag}>`];
      const end = text.trimStart().startsWith(open) ? text.indexOf(close) : -1;
      if (end >= 0) text = text.slice(end + close.length).trimStart();
      const start = text.trimEnd().endsWith(close) ? text.lastIndexOf(open) : -1;
      if (start >= 0) text = text.slice(0, start).trimEnd();
    }
  }
  return text;
}

function inside(text: string, tag: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return start < 0 || end < start ? "" : text.slice(start + tag.length + 2, end).trim();
}

/** A skill's name without its plugin's. */
export function skillName(name: string): string {
  return name.replace(/^\/?(?:.*:)?/s, "");
}

function commandEvents(text: string, key: string | undefined): TranscriptEvent[] {
  const [name, words] = [inside(text, "command-name").replace(/^\/?/, "/"), inside(text, "command-args")];
  const typed = said("user", `${name} ${words}`.trim(), key);
  // A skill's row opens with its message, and a built-in command's with its name.
  if (text.startsWith("<command-message>")) return [...typed, { kind: "skill", subject: skillName(name) }];
  return words === "" || SETTING.test(name) ? [] : typed;
}

/** What the user said or did in a prompt. `row` is the `user` row, or the attachment for a prompt typed mid-turn. */
export function promptEvents(row: JsonObject, content: Json | undefined, key: string | undefined): TranscriptEvent[] {
  if (row.isMeta || row.isCompactSummary || row.isVisibleInTranscriptOnly) return [];
  const origin = valueAt(row, "origin", "kind") ?? "human";
  const isTyped = row.promptSource === "typed" || row.promptSource === "queued";
  const text = textsOf(content).map(withoutWrappers).filter((part) => part && (isTyped || !NOT_THE_USER.test(part)))
    .join("\n\n");
  const isCommand = !isTyped && /^<command-(?:name|message)>/.test(text);
  if (origin !== "human" && !(origin === "plugin" && (isCommand || valueAt(row, "origin", "asUser")))) return [];
  if (isCommand) return commandEvents(text, key);
  if (text.startsWith("<bash-input>") && !isTyped) return [{ kind: "typed", subject: inside(text, "bash-input") }];
  if (text.startsWith("<user-memory-input>")) return said("user", inside(text, "user-memory-input"), key);
  return said("user", text || (partsOf(content).some(({ type }) => type === "image") ? "[image]" : ""), key);
}
