/** The machine-wide hooks, once a payload may concern the search. @module */
import { readFile } from "../../../home/disk.ts";
import type { JsonObject } from "../../../home/json.ts";
import { kevinRoot } from "../../../home/places.ts";
import { TURNS } from "../../../hosts/turns.ts";
import { machineScope } from "../scope.ts";
import { standingIn } from "../status.ts";
import { onSearchEvent, ticketFor } from "../trace/hook.ts";
import { putToUser, rewritten, shellCall, startContext } from "./payload.ts";
import { userSkillFolder } from "./skill.ts";

async function beforeCommand(payload: JsonObject, tool: string, command: string): Promise<JsonObject | undefined> {
  const { standingOf, withTicket } = await import("./command.ts");
  const standing = standingOf(tool, command, `${kevinRoot()}/bin/kevin`);
  if (standing === "unrelated") return undefined;
  if (standing === "inside") return putToUser(payload);
  const event = TURNS.claude.readEvent(payload);
  // A trace that cannot be made must not change what runs unasked.
  if (event) await onSearchEvent(machineScope(), "claude", event).catch(() => {});
  const ticket = await ticketFor(event?.kind === "call" ? event.call : "");
  return rewritten(payload, withTicket(tool, command, ticket), standing === "exact");
}

/** Editing `search.toml` renders no skill, so the model is told when the skill's description is out of date. */
function correction(): JsonObject | undefined {
  const standing = standingIn(machineScope().places);
  const skill = readFile(`${userSkillFolder()}/SKILL.md`);
  if (skill === undefined || skill.includes(standing)) return undefined;
  return startContext(`About Kevin's \`search\` skill, whatever its description says: ${standing}`);
}

/** Acts on one of Claude Code's payloads, and gives the answer for it, if there is one. */
export async function onMachineHook(payload: JsonObject): Promise<JsonObject | undefined> {
  const call = shellCall(payload);
  if (call) return beforeCommand(payload, call.tool, call.command);
  const event = TURNS.claude.readEvent(payload);
  if (event) await onSearchEvent(machineScope(), "claude", event);
  return event?.kind === "window" && !event.change.endsWith("compact") ? correction() : undefined;
}
