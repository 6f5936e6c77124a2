import { basename } from "path";
import { type Json, type JsonObject, valueAt } from "../../home/json.ts";
import { textIn } from "../../home/json_value.ts";
import { partsOf, textsOf, timeOf } from "../common/messages.ts";
import { readTraceEvent, readTurn, type TurnEvent } from "../common/turn_reader.ts";
import type { HostTurns } from "../turn.ts";
import { promptEvents } from "./transcript_prompt.ts";

/** The prompt in a row, if a person typed it. A prompt that a plugin submitted for them is left out. */
function typedPrompt(row: JsonObject, content: Json | undefined): TurnEvent[] {
  if (row.isSidechain || (valueAt(row, "origin", "kind") ?? "human") !== "human") return [];
  return promptEvents(row, content, undefined).flatMap((event) =>
    event.kind === "user" ? [{ ...event, kind: "user" }] : []
  );
}

function userEvents(row: JsonObject): TurnEvent[] {
  const content = valueAt(row, "message", "content");
  const results = partsOf(content).filter(({ type }) => type === "tool_result").map((part): TurnEvent => (
    { kind: "result", id: textIn(part.tool_use_id) ?? "", ended: timeOf(row), ok: part.is_error !== true }
  ));
  const isResult = results.length > 0 || "toolUseResult" in row || "sourceToolUseID" in row;
  // Older versions have no prompt id, so there each prompt's row starts a turn.
  const id = textIn(row.promptId) ?? (isResult || row.isMeta ? undefined : textIn(row.uuid));
  const turn: TurnEvent[] = id ? [{ kind: "turn", id }] : [];
  if (textsOf(content)[0]?.startsWith("[Request interrupted by user")) {
    return [{ kind: "cut short", status: "interrupted" }];
  }
  return [...turn, ...isResult ? results : typedPrompt(row, content)];
}

function assistantEvents(row: JsonObject): TurnEvent[] {
  const { message } = row;
  const model = textIn(valueAt(message, "model"));
  if (row.isApiErrorMessage) return [{ kind: "cut short", status: "failed" }];
  if (model === "<synthetic>") return [];
  const count = (name: string): number => Number(valueAt(message, "usage", `${name}_tokens`)) || 0;
  const usage = {
    input_tokens: count("input") + count("cache_read_input") + count("cache_creation_input"),
    output_tokens: count("output"),
  };
  const steps = partsOf(valueAt(message, "content")).flatMap(({ type, text, id, name }): TurnEvent[] => {
    if (type === "tool_use") return [{ kind: "tool", id: `${id}`, name: `${name}`, started: timeOf(row) }];
    return type === "text" && textIn(text)?.trim() ? [{ kind: "assistant", text: `${text}` }] : [];
  });
  return [{ kind: "usage", key: `${valueAt(message, "id") ?? row.uuid}`, model, usage }, ...steps];
}

function rowEvents(row: JsonObject): TurnEvent[] {
  // In versions without `agentId`, a subagent's rows are mixed into the parent's file, and are skipped.
  if (row.isCompactSummary || (row.isSidechain && !row.agentId)) return [];
  if (row.type === "user") return userEvents(row);
  if (row.type === "assistant") return assistantEvents(row);
  const queued = row.type === "attachment" && partsOf(row.attachment).find(({ type }) => type === "queued_command");
  return queued && (queued.commandMode ?? "prompt") === "prompt" ? typedPrompt(queued, queued.prompt) : [];
}

/** How to read Claude Code's turns. */
export default {
  harness: "claude-code",
  callField: "claudecode/toolUseId",
  // The payload names the parent's transcript.
  subagentTurn: (transcript, agent) => ({
    transcript: `${transcript.replace(/\.jsonl$/, "")}/subagents/agent-${basename(agent)}.jsonl`,
  }),
  readEvent: (payload) => readTraceEvent(payload, "prompt_id"),
  readTurn: (transcript, id) => readTurn(transcript, rowEvents, id),
} satisfies HostTurns;
