import type { JsonObject } from "../home/json.ts";
import type { Objection, ToolCall } from "../policy/guard/call.ts";
import { CLAUDE_TOOL_CALLS } from "./claude/tool_calls.ts";
import { CODEX_TOOL_CALLS } from "./codex/tool_calls.ts";
import type { HostName } from "./names.ts";

/** How a host shows the guard a tool call, and takes its answer. */
export interface ToolCallProtocol {
  /** Whether a hook can make this host ask the user. */
  canAsk: boolean;
  /** The files and folders that configure the host, relative to its own folder. */
  settings: string[];
  /** The call in a hook's payload. Throws when a tool that the guard judges lacks its input. */
  read(payload: JsonObject, home: string): ToolCall;
  /** What the hook prints to object. */
  answer(objection: Objection): JsonObject;
}

/** Each host's protocol. */
export const TOOL_CALLS: Record<HostName, ToolCallProtocol> = { claude: CLAUDE_TOOL_CALLS, codex: CODEX_TOOL_CALLS };
