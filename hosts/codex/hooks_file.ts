import type { JsonObject } from "../../home/json.ts";
import { fromEntries } from "../../home/merge/entries.ts";
import { shellWord } from "../../home/text.ts";
import { EVENT_NAMES } from "../common/hook_tables.ts";
import type { WiringInput } from "../wiring.ts";
import { SERVER } from "./projection/tools.ts";

type Hook = [event: string, command: string, settings: JsonObject, matcher?: string];

const GUARD = { timeout: 30, onFailure: "block" };

const CORE: Hook[] = [
  // The briefing bounds itself, and carries the identity stack, which is more than Codex's default limit.
  ["SessionStart", "session-start", { timeout: 60, additionalContextLimit: 0 }],
  ["PreToolUse", "guard", GUARD, "Bash|apply_patch"],
  ["Stop", "session-capture", { timeout: 30 }],
  ["PreCompact", "session-capture", { timeout: 30 }],
  // The most that Codex allows this event.
  ["SessionEnd", "session-capture", { timeout: 3 }],
];

/** The entries of `hooks.json`. A command names no version, since Codex withdraws trust when its text changes. */
export function hooksFile({ kevin, policy, packHooks }: WiringInput, guardsMcp: boolean): JsonObject {
  const hooks: Hook[] = [
    ...CORE,
    ...guardsMcp ? [["PreToolUse", "guard", GUARD, "mcp__.*"] satisfies Hook] : [],
    ...packHooks.map((
      { event, command, tool },
    ): Hook => [EVENT_NAMES[event], command, { timeout: 30 }, tool && `mcp__${SERVER}__${tool}`]),
  ];
  return fromEntries(hooks.map(([event, name, settings, matcher]) => {
    const command = [`${kevin}/bin/kevin`, name, "--hook-protocol=codex", `--home=${policy.home}`].map(shellWord);
    return {
      kind: "handler",
      path: ["hooks", event],
      matcher,
      value: { type: "command", command: command.join(" "), ...settings },
    };
  }));
}
