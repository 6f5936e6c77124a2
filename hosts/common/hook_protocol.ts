/** The hook protocol that Claude Code defined and that Codex and, in part, Gemini CLI also speak. @module */
import { resolve } from "path";
import { KevinError } from "../../home/error.ts";
import { type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import type { CaptureRequest, HostHooks, PromptRequest, StartRequest } from "../hooks.ts";

/** The string at a path of keys in a payload. Throws when it is missing. */
export function requiredText(payload: JsonObject, ...keys: string[]): string {
  const value = valueAt(payload, ...keys);
  if (typeof value !== "string") throw new KevinError(`The host's payload has no text in ${keys.join(".")}.`);
  return value;
}

/** The working directory of a tool call. */
export function workingDirectory(payload: JsonObject, home: string): string {
  return resolve(home, typeof payload.cwd === "string" ? payload.cwd : ".");
}

/** The parts of the protocol that Claude Code and Codex share. */
export const COMMON_HOOKS: Omit<HostHooks, "readToolCall" | "readStart"> & {
  readStart(payload: JsonObject): StartRequest;
} = {
  sessionOf: (payload) => textIn(payload.session_id),
  // Codex ignores the refusal and runs the call if this reply has any other key.
  refusalReply: ({ decision, reason }) => ({
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: decision, permissionDecisionReason: reason },
  }),
  readStart: ({ cwd, source, session_id, transcript_path, seconds_since_last_response: seconds }) => ({
    folder: textIn(cwd),
    resumed: source === "resume" ? textIn(session_id) : undefined,
    ...source === "fork" && {
      fork: {
        transcript: textIn(transcript_path),
        lastReplyAt: typeof seconds === "number" ? performance.timeOrigin - seconds * 1000 : undefined,
      },
    },
  }),
  startReply: (additionalContext, systemMessage) => ({
    systemMessage,
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext },
  }),
  readPrompt({ session_id, prompt, cwd, agent_id }): PromptRequest | undefined {
    const session = textIn(session_id);
    // A subagent has its parent's session id, and a prompt that the model wrote.
    return session && typeof prompt === "string" && !agent_id ? { session, prompt, folder: textIn(cwd) } : undefined;
  },
  promptReply: (additionalContext) => ({
    hookSpecificOutput: { hookEventName: "UserPromptSubmit", additionalContext },
  }),
  readCapture({ transcript_path, session_id, hook_event_name }): CaptureRequest {
    const transcript = textIn(transcript_path);
    if (!transcript && transcript_path !== null) {
      throw new KevinError("The host's payload has no transcript_path. The next session's start will catch up.");
    }
    return { session: textIn(session_id), transcript, isEnd: hook_event_name === "SessionEnd" };
  },
};
