/** Separates the user's words from what Codex, its app and its editor extension put around them. @module */
import { type Json, textIn } from "../../home/json.ts";
import { dialogEvents, messageEvents, partsOf, tagContent, textsOf } from "../common/messages.ts";
import type { TranscriptMessage } from "../transcript.ts";
import { parseIfText } from "./transcript_work.ts";

const INJECTED =
  /^\s*(?:<(?:user_instructions|environment_context|skill|turn_aborted|hook_prompt|user_shell_command|user_action|subagent_notification|codex_internal_context|recommended_plugins)[ >]|# AGENTS\.md instructions for )/;
/** An element of the app's own. The browser's may be anywhere, and the others come first. */
const APP_ELEMENT =
  /^\s*<(external_codex_apps_open_page|app-context|heartbeat)[ >]|(?<!\S)<(in-app-browser-context)[ >]/;
/** A part that only describes the image beside it. */
const CAPTION =
  /^(?:<image\b[^>]*>|<\/image>)$|^The next image (?:is untrusted page evidence|shows .* at the time of Comment )/;
/** The headings of the context that comes before the request. */
const CONTEXT_HEADING =
  /^\s*##? (?:Context from my IDE|(?:Files|Applications) (?:mentioned|pasted)|(?:Diff|Browser) comments:|Response annotations:|Selected text:|Review findings:|Failing PR checks:|In app browser:|Chrome tabs:|Referenced |My request)/;
/** The heading before the request, surest form first. A selection in the context may hold a less sure one. */
const REQUEST_HEADINGS = [
  /^## My request for Codex:$/m,
  /^## My request:[ \t]*$/m,
  /(?<!\S)## My request(?: for Codex)?:/,
];
const APPROVED_PLAN = /^(PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below.*)\n([^]+)/;

function withoutAppElements(text: string): string {
  let [kept, rest] = ["", text];
  for (let found; (found = APP_ELEMENT.exec(rest));) {
    const close = `</${found[1] ?? found[2]}>`;
    const end = rest.indexOf(close, found.index);
    if (end < 0) break;
    [kept, rest] = [kept + rest.slice(0, found.index), rest.slice(end + close.length)];
  }
  return rest === text ? text : (kept + rest).trim();
}

/** What the user wrote on a diff, a page or an earlier reply. The app sends it among the context. */
function commentsIn(context: string): string[] {
  const annotations = partsOf(parseIfText(tagContent(context, "response-annotations")));
  const sections = /^# (?:Diff|Browser) comments:/m.test(context) ? context.split(/^(?=##? )/m) : [];
  return [
    ...annotations.map(({ annotation }) => textIn(annotation)),
    ...sections.map((section) => /^## .*\d\n(?:[^]*\n)?Comment:\n([^]*)/.exec(section)?.[1]?.trim()),
  ].flatMap((comment) => comment || []);
}

function withoutContext(text: string): string {
  const request = CONTEXT_HEADING.test(text) && REQUEST_HEADINGS.map((heading) => heading.exec(text)).find(Boolean);
  if (!request) return text;
  const words = text.slice(request.index + request[0].length).trim();
  const said = [...commentsIn(text.slice(0, request.index)), words].filter(Boolean).join("\n\n");
  return said || (/^# Files /m.test(text) ? "[attachment]" : "");
}

function turnsIn(text: string): TranscriptMessage[] {
  if (text.startsWith("<send_user_message_question_reply>")) {
    const replies = partsOf(parseIfText(tagContent(text, "send_user_message_question_reply")));
    const turns = replies.flatMap(({ question, answer }) =>
      dialogEvents(textIn(question) ?? "", textsOf(answer).join("\n"))
    );
    if (turns.length > 0) return turns;
  }
  const [, approval, plan] = APPROVED_PLAN.exec(text) ?? [];
  if (approval && plan) {
    return [...messageEvents("user", "Implement the plan."), ...messageEvents("assistant", plan.trim())];
  }
  // A spoken request comes with a transcript of both voices.
  return messageEvents("user", (text.startsWith("<realtime_delegation>") && tagContent(text, "input")) || text);
}

/** The text that the id of a prompt's turn is made from. It leaves out only the editor's context. */
function idTextOf(parts: string[]): string {
  const [text, heading] = [parts.join("\n\n"), "\n## My request for Codex:\n"];
  const at = /^\s*# (?:Context from my IDE|Files mentioned)/.test(text) ? text.indexOf(heading) : -1;
  return at < 0 ? text : text.slice(at + heading.length);
}

/** The turns in a user message's content. In older rollouts Codex's own context `mayBeInjected` as such a message. */
export function promptEvents(content: Json | undefined, mayBeInjected: boolean): TranscriptMessage[] {
  const parts = textsOf(content).filter((part) => !(mayBeInjected && INJECTED.test(part)));
  const own = parts.filter((part) => !CAPTION.test(part)).map(withoutAppElements).filter(Boolean);
  const hasImage = partsOf(content).some(({ type }) => /image/i.test(textIn(type) ?? ""));
  const turns = turnsIn(withoutContext(own.join("\n\n")) || (hasImage ? "[image]" : ""));
  const prompt = turns.find(({ kind }) => kind === "user");
  if (prompt) prompt.idText = idTextOf(parts) || undefined;
  return turns;
}
