/** Code for the `hooks` table, which has the same shape for Claude Code, Codex and Gemini CLI. @module */
import { isObject, type JsonObject } from "../../home/json_value.ts";
import type { ProgramResult } from "../../home/run_program.ts";
import { type CheckupFinding, finding, type HookTrial } from "../checkup.ts";
import type { HookEvent } from "../hooks.ts";

/** The name of each event in a `hooks` table. */
export const EVENT_NAMES: Record<HookEvent, string> = {
  "session start": "SessionStart",
  "before tool": "PreToolUse",
  "before compaction": "PreCompact",
  "after compaction": "PostCompact",
  "turn end": "Stop",
};

/** The event and payload with which the host would run a hook for one of the doctor's trials. */
export function trialPayload(root: string, trial: HookTrial): { event: string; payload: JsonObject } {
  const [event, fields]: [string, JsonObject] = trial.hook === "guard"
    ? ["PreToolUse", { tool_name: "Bash", tool_input: { command: trial.command } }]
    : trial.hook === "session-capture"
    ? ["SessionEnd", { transcript_path: trial.transcript, reason: "other" }]
    : trial.hook === "prompt-context"
    ? ["UserPromptSubmit", { prompt: trial.prompt }]
    : ["SessionStart", { source: "startup" }];
  return {
    event,
    payload: { hook_event_name: event, session_id: trial.session, transcript_path: null, cwd: root, ...fields },
  };
}

/** Whether the host would block a call, given the guard's exit status and output. */
export function isRefusal({ code, stdout }: ProgramResult): boolean {
  return code === 2 || stdout.includes('"deny"');
}

/** The handlers in a file's `hooks` table, for one event or for all of them. */
export function handlersOf(file: JsonObject, event?: string): JsonObject[] {
  const objects = (list: unknown): JsonObject[] => Array.isArray(list) ? list.filter(isObject) : [];
  const table = isObject(file.hooks) ? file.hooks : {};
  const groups = event ? objects(table[event]) : Object.values(table).flatMap(objects);
  return groups.flatMap((group) => objects(group.hooks));
}

/** Checks that a user-level file has no hook or variable that would apply one home in every folder. */
export function userLevelFinding(name: string, path: string, hooks: JsonObject, env: unknown): CheckupFinding {
  // A hook with `--linked` names no home, and does nothing outside the linked folders. Machine-wide search has a
  // hook for the start of a session too, which loads no memory.
  const captures = handlersOf(hooks).map((handler) => JSON.stringify(handler))
    .some((handler) =>
      /kevin.*(session-capture|session-start|prompt-context)/.test(handler) && !/--linked|search-hook/.test(handler)
    );
  const variable = Object.keys(isObject(env) ? env : {}).find((key) => /^(KEVIN|AGENT)_HOME$/.test(key));
  const found = [captures && "Kevin's memory hooks", variable].filter(Boolean).join(" and ");
  return finding(
    name,
    found && `${path} has ${found}, which would carry one home into every folder.`,
    `Remove ${found} from that file.`,
  );
}
