/** Handles the machine-wide hooks. It is loaded only for payloads that pass `concernsSearch`. @module */
import { readFile } from "../../../home/disk.ts";
import type { JsonObject } from "../../../home/json.ts";
import { kevinRoot } from "../../../home/places.ts";
import { TURNS } from "../../../hosts/turns.ts";
import { machineScope } from "../scope.ts";
import { preferenceSentence } from "../status.ts";
import { onSearchEvent, ticketFor } from "../trace/hook.ts";
import { askOutput, contextOutput, rewriteOutput, shellCall } from "./payload.ts";
import { userSkillFolder } from "./skill.ts";

async function beforeCommand(payload: JsonObject, tool: string, command: string): Promise<JsonObject | undefined> {
  const { classifyCommand, withTicket } = await import("./command.ts");
  const match = classifyCommand(tool, command, `${kevinRoot()}/bin/kevin`);
  if (match === "unrelated") return undefined;
  if (match === "inside") return askOutput(payload);
  const event = TURNS.claude.readEvent(payload);
  // A failure to write the trace must not change the permission decision.
  if (event) await onSearchEvent(machineScope(), "claude", event).catch(() => {});
  const ticket = await ticketFor(event?.kind === "call" ? event.call : "");
  return rewriteOutput(payload, withTicket(tool, command, ticket), match === "exact");
}

/** Editing `search.toml` does not update the skill, so the model is told when its description is out of date. */
function staleSkillNotice(): JsonObject | undefined {
  const preference = preferenceSentence(machineScope().places);
  const skill = readFile(`${userSkillFolder()}/SKILL.md`);
  if (skill === undefined || skill.includes(preference)) return undefined;
  return contextOutput(`About Kevin's \`search\` skill, whatever its description says: ${preference}`);
}

/** Handles one of Claude Code's hook payloads, and returns the hook's output, if any. */
export async function onMachineHook(payload: JsonObject): Promise<JsonObject | undefined> {
  const call = shellCall(payload);
  if (call) return beforeCommand(payload, call.tool, call.command);
  const event = TURNS.claude.readEvent(payload);
  if (event) await onSearchEvent(machineScope(), "claude", event);
  return event?.kind === "window" && !event.change.endsWith("compact") ? staleSkillNotice() : undefined;
}
