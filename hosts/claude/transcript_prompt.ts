/** Separates the user's words from the other text that Claude Code writes in `user` rows. @module */
import { type Json, type JsonObject, textIn, valueAt } from "../../home/json.ts";
import { messageEvents, partsOf, reportEvents, tagContent, textsOf } from "../common/messages.ts";
import type { TranscriptEvent } from "../transcript.ts";

/** The tags of the context that Claude Code puts before or after a prompt. */
const CONTEXT_TAGS = [
  "system-reminder",
  "ide_opened_file",
  "ide_selection",
  "ide_diagnostics",
  "user-prompt-submit-hook",
];

const HOST_TEXT = new RegExp(
  "^\\s*(?:<(?:local-command-\\w+|bash-stdout|bash-stderr|task-notification|teammate-message|session-start-hook)[ >]|" +
    "\\[Request interrupted by user|Caveat: The messages below were generated|Base directory for this skill: |" +
    "This session is being continued from a previous conversation)",
);

/** Built-in commands that only change a setting, so their arguments are not worth remembering. */
const SETTING_COMMAND =
  /^\/(?:model|effort|fast|theme|color|config|login|resume|rename|permissions|mcp|plugin|add-dir|export)$/;

function withoutContext(text: string): string {
  for (let before = ""; text !== before && text.includes("<");) {
    before = text;
    for (const tag of CONTEXT_TAGS) {
      const [open, close] = [`<${tag}>`, `</${tag}>`];
      const end = text.trimStart().startsWith(open) ? text.indexOf(close) : -1;
      if (end >= 0) text = text.slice(end + close.length).trimStart();
      const start = text.trimEnd().endsWith(close) ? text.lastIndexOf(open) : -1;
      if (start >= 0) text = text.slice(0, start).trimEnd();
    }
  }
  return text;
}

/** A skill's name without the leading slash or the plugin's prefix. */
export function skillName(name: string): string {
  return name.replace(/^\/?(?:.*:)?/s, "");
}

function commandEvents(text: string, key: string | undefined): TranscriptEvent[] {
  const [name, words] = [tagContent(text, "command-name").replace(/^\/?/, "/"), tagContent(text, "command-args")];
  const typed = messageEvents("user", `${name} ${words}`.trim(), key);
  // A skill's row starts with `<command-message>`, and a built-in command's with `<command-name>`.
  if (text.startsWith("<command-message>")) return [...typed, { kind: "skill", subject: skillName(name) }];
  return words === "" || SETTING_COMMAND.test(name) ? [] : typed;
}

/** The report in the notice that a background subagent has finished. A background command's notice has none. */
export function notificationEvents(content: Json | undefined): TranscriptEvent[] {
  const notices = textsOf(content).map(withoutContext).filter((text) => text.startsWith("<task-notification>"));
  return notices.flatMap((text) => text.split(/(?<=<\/task-notification>)\s*(?=<task-notification>)/))
    .flatMap((notice) => reportEvents(tagContent(notice, "result"), tagContent(notice, "task-id")));
}

/** A plan that the user approved "and clear context" starts a new session as a prompt, though the model wrote it. */
function carriedPlanEvents(text: string, plan: string, key: string | undefined): TranscriptEvent[] {
  const feedback = /\nUser feedback on this plan: ([^]*)/.exec(text.replace(plan, ""))?.[1] ?? "";
  return [
    { kind: "user", text: "Implement the following plan:", key, idText: text },
    ...messageEvents("assistant", plan, key),
    ...messageEvents("user", feedback, key),
  ];
}

/** What the user said or did in a prompt. `row` is the `user` row, or the attachment for a prompt typed mid-turn. */
export function promptEvents(row: JsonObject, content: Json | undefined, key: string | undefined): TranscriptEvent[] {
  if (row.isMeta || row.isCompactSummary || row.isVisibleInTranscriptOnly) return [];
  const origin = valueAt(row, "origin", "kind") ?? "human";
  const isTyped = row.promptSource === "typed" || row.promptSource === "queued";
  const text = textsOf(content).map(withoutContext).filter((part) => part && (isTyped || !HOST_TEXT.test(part)))
    .join("\n\n");
  const isCommand = !isTyped && /^<command-(?:name|message)>/.test(text);
  const plan = textIn(row.planContent);
  if (plan) return carriedPlanEvents(text, plan, key);
  if (origin !== "human" && !(origin === "plugin" && (isCommand || valueAt(row, "origin", "asUser")))) return [];
  if (isCommand) return commandEvents(text, key);
  if (text.startsWith("<bash-input>") && !isTyped) return [{ kind: "typed", subject: tagContent(text, "bash-input") }];
  if (text.startsWith("<user-memory-input>")) return messageEvents("user", tagContent(text, "user-memory-input"), key);
  const has = (kind: string): boolean => partsOf(content).some(({ type }) => type === kind);
  return messageEvents("user", text || (has("image") ? "[image]" : has("document") ? "[attachment]" : ""), key);
}
