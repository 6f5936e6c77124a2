import type { JsonObject } from "../../home/json.ts";
import { fromEntries } from "../../home/merge/entries.ts";
import { shellWord } from "../../home/text.ts";
import { EVENT_NAMES } from "../common/hook_tables.ts";
import type { WiringInput } from "../wiring.ts";
import { SERVER } from "./projection/tools.ts";

type Hook = [event: string, command: string, settings: JsonObject, matcher?: string];

const GUARD_SETTINGS = { timeout: 30, onFailure: "block" };

const CORE_HOOKS: Hook[] = [
  // Session start limits its own size. It includes the identity files, which exceed Codex's default limit.
  ["SessionStart", "session-start", { timeout: 60, additionalContextLimit: 0 }],
  ["PreToolUse", "guard", GUARD_SETTINGS, "Bash|apply_patch"],
  ["Stop", "session-capture", { timeout: 30 }],
  ["PreCompact", "session-capture", { timeout: 30 }],
  // This is the longest timeout that Codex allows for this event.
  ["SessionEnd", "session-capture", { timeout: 3 }],
];

/** The entries of `hooks.json`. Commands hold no version number, because Codex stops trusting one that changes. */
export function hooksFile({ kevin, policy, packHooks }: WiringInput, guardsMcp: boolean): JsonObject {
  const hooks: Hook[] = [
    ...CORE_HOOKS,
    ...guardsMcp ? [["PreToolUse", "guard", GUARD_SETTINGS, "mcp__.*"] satisfies Hook] : [],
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
