/** The memory hooks' side of each host's protocol. The hosts share its fields and differ in their habits. @module */
import { KevinError } from "../home/error.ts";
import type { JsonObject } from "../home/json.ts";
import { CLAUDE_SESSION_HOOKS } from "./claude/session_hooks.ts";
import { CODEX_SESSION_HOOKS } from "./codex/session_hooks.ts";
import type { HostName } from "./names.ts";
import { textIn } from "./transcript.ts";

/** How one host treats the memory hooks. */
export interface SessionHooks {
  /** The most characters of context that reach the model from session-start. */
  contextLimit: number;
  /** The home's files that the host does not load by itself, in order of importance. */
  unloadedFiles(isInSubfolder: boolean): readonly string[];
  /** The variable that names the launch folder, where the payload's `cwd` may have moved from it. */
  launchVariable?: string;
  /** Whether the transcript may still lack the reply when the hook after a turn runs. */
  transcriptLags: boolean;
}

/** Each host's habits. */
export const SESSION_HOOKS: Record<HostName, SessionHooks> = {
  claude: CLAUDE_SESSION_HOOKS,
  codex: CODEX_SESSION_HOOKS,
};

/** What a host asks of session-capture. */
export interface CaptureRequest {
  host: HostName;
  session?: string;
  /** Absent when the user has asked the host to keep none. */
  transcript?: string;
  /** Whether the session is over. One that never had a turn has no transcript. */
  isEnd: boolean;
  /** The reply that has just been given, where the transcript may lack it, and an id of its prompt. */
  reply?: { text: string; prompt: string };
}

/** Reads session-capture's payload. */
export function captureRequest(host: HostName, payload: JsonObject): CaptureRequest {
  const transcript = textIn(payload.transcript_path);
  if (!transcript && payload.transcript_path !== null) {
    throw new KevinError("The host's payload has no transcript_path. The next session's start will catch up.");
  }
  const text = SESSION_HOOKS[host].transcriptLags && !payload.agent_id && textIn(payload.last_assistant_message);
  return {
    host,
    session: textIn(payload.session_id),
    transcript,
    isEnd: payload.hook_event_name === "SessionEnd",
    reply: text && /\S/.test(text) ? { text, prompt: textIn(payload.prompt_id) ?? "" } : undefined,
  };
}

/** What a host tells session-start. */
export interface StartRequest {
  host: HostName;
  /** The folder that the host was launched in. */
  folder?: string;
  /** The session's id, when the model already has its turns. */
  resumed?: string;
}

/** Reads session-start's payload. */
export function startRequest(host: HostName, payload: JsonObject): StartRequest {
  const { launchVariable } = SESSION_HOOKS[host];
  return {
    host,
    folder: (launchVariable && Deno.env.get(launchVariable)) || textIn(payload.cwd),
    resumed: payload.source === "resume" ? textIn(payload.session_id) : undefined,
  };
}

/** What session-start prints: context for the model, and a banner for the user. */
export function startOutput(context: string, banner: string): string {
  return JSON.stringify({
    systemMessage: banner.toWellFormed(),
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: context.toWellFormed() },
  });
}
