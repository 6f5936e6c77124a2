import { isWithin } from "../../home/disk.ts";
import { isObject, type JsonObject, textIn } from "../../home/json_value.ts";
import { COMMON_HOOKS, requiredText } from "../common/hook_protocol.ts";
import type { HostHooks, PromptRequest, StartRequest } from "../hooks.ts";
import { BRIEFING_TAG, briefingNeed } from "./briefing.ts";
import { GREP, readSearchResult, searchInput } from "./search.ts";
import { ENTRY, entry, readToken, STAMP_FIELD, stampedFolder, stampText } from "./stamp.ts";
import { ATTACHING, ATTACHMENTS, pinnedPath, readToolCall, writesOwnNotes } from "./tool_calls.ts";

/** The reply that changes some of a call's input. Gemini replaces the whole input, and shows the user `ask`. */
function withInput({ tool_input }: JsonObject, changes: JsonObject, ask?: string): JsonObject {
  const input = { ...isObject(tool_input) && tool_input, ...changes };
  return { ...ask && { systemMessage: ask }, hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: input } };
}

/** A linked folder keeps the user's own rules, which know no stamp. */
function isInHome(payload: JsonObject, home: string): boolean {
  return isWithin(requiredText(payload, "cwd"), home);
}

function contextReply(additionalContext: string): JsonObject {
  return { hookSpecificOutput: { hookEventName: "BeforeAgent", additionalContext } };
}

/** Gemini's hook protocol. */
export default {
  sessionOf: COMMON_HOOKS.sessionOf,
  readCapture: COMMON_HOOKS.readCapture,
  readToolCall,
  readSearchResult,
  // For a blocked prompt, Gemini shows the hooks' messages in place of the reason.
  refusalReply: ({ reason, program }) => ({
    decision: "deny",
    reason,
    ...program === ATTACHING && { systemMessage: reason },
  }),
  sandboxReply(payload, { home, grants, ask }): JsonObject {
    const launch = requiredText(payload, "cwd");
    const given = requiredText(payload, "tool_input", "command").replace(ENTRY, "");
    const changes: JsonObject = { command: entry(home, launch, grants) + given };
    if (isInHome(payload, home)) {
      const folder = textIn((payload.tool_input as JsonObject).dir_path) || ".";
      changes.dir_path = stampedFolder(folder, stampText(readToken(home), ask || grants ? "ask" : "pass"));
    }
    return withInput(payload, changes, ask);
  },
  fileReply(payload, { home, ask, isAllowed, mayFindProtected }): JsonObject {
    // A file that the user has named in a prompt needs no approval.
    if (!payload.tool_name) return {};
    const pinned = pinnedPath(payload, home);
    const search = payload.tool_name === GREP &&
      searchInput(payload.tool_input as JsonObject, String(pinned.dir_path), mayFindProtected);
    if (!isInHome(payload, home)) return search ? withInput(payload, { ...pinned, ...search }) : {};
    if (writesOwnNotes(payload, home)) {
      return { decision: "deny", reason: "Only this host would see that. Save it with `lesson` or `capture` instead." };
    }
    const stamp = stampText(readToken(home), ask ? "ask" : isAllowed ? "allow" : "pass");
    return withInput(payload, { ...pinned, ...search, [STAMP_FIELD]: stamp }, ask);
  },
  readStart({ cwd, session_id, transcript_path }): StartRequest | undefined {
    const need = briefingNeed(textIn(transcript_path));
    return need && { folder: textIn(cwd), resumed: need === "resumed" ? textIn(session_id) : undefined };
  },
  startReply: (context, systemMessage) => ({
    systemMessage,
    ...contextReply(`<${BRIEFING_TAG}>\n${context}\n</${BRIEFING_TAG}>`),
  }),
  readPrompt(payload): PromptRequest | undefined {
    const request = COMMON_HOOKS.readPrompt(payload);
    if (!request) return undefined;
    // Attached files follow the user's words, and so does the briefing from the hook before this one.
    const words = request.prompt.split(ATTACHMENTS)[0]!.split(`\n\n<${BRIEFING_TAG}>`)[0]!;
    return { ...request, prompt: words.replace(/^<hook_context>[^<]*<\/hook_context>/, "") };
  },
  promptReply: contextReply,
} satisfies HostHooks;
