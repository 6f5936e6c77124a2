import type { JsonObject } from "../../home/json.ts";
import { entriesOf, fromEntries, type SettingsEntry } from "../../home/merge/entries.ts";
import { shellWord } from "../../home/text.ts";
import { EVENT_NAMES } from "../common/hook_tables.ts";
import { setAsideCommands, TURN_STEPS } from "../common/set_aside.ts";
import { SERVER } from "../server_name.ts";
import type { WiringInput } from "../wiring.ts";

type Hook = [event: string, command: string, settings: JsonObject, matcher?: string];

/** Matches the tools of every MCP server but Kevin's, which checks the policy itself. Codex has no negative lookahead. */
const OTHER_SERVERS = `^mcp__(${
  [...`${SERVER}__`].map((last, at, all) => `${all.slice(0, at).join("")}[^${last}]`).join("|")
})`;

/** The longest timeout that Codex allows for that event. */
const MAX_SESSION_END_SECONDS = 3;

const GUARD_SETTINGS = { timeout: 30, onFailure: "block" };

/** The hooks of a home, and of linked folders. */
const CORE_HOOKS: Hook[] = [
  // Session start limits its own size. It includes the identity files, which exceed Codex's default limit.
  ["SessionStart", "session-start", { timeout: 60, additionalContextLimit: 0 }],
  ["UserPromptSubmit", "prompt-context", { timeout: 5 }],
  ["PreToolUse", "guard", GUARD_SETTINGS, "Bash|apply_patch"],
  ["Stop", "session-capture", { timeout: 30 }],
  ["PreCompact", "session-capture", { timeout: 30 }],
  ["SessionEnd", "session-capture", { timeout: MAX_SESSION_END_SECONDS }],
];

/** Commands hold no version number, because Codex stops trusting one that changes. */
function hooksTable(hooks: Hook[], kevin: string, place: string): JsonObject {
  return fromEntries(hooks.map(([event, name, settings, matcher]) => {
    const command = [`${kevin}/bin/kevin`, name, "--hook-protocol=codex", place].map(shellWord);
    return {
      kind: "handler",
      path: ["hooks", event],
      matcher,
      value: { type: "command", command: command.join(" "), ...settings },
    };
  }));
}

/** The entries of a home's `hooks.json`. */
export function hooksFile(input: WiringInput): JsonObject {
  const { kevin, policy, packHooks } = input;
  const hooks: Hook[] = [
    ...CORE_HOOKS,
    // This is there even while no rule needs it, because Codex would skip a hook that came with a new rule.
    ["PreToolUse", "guard", GUARD_SETTINGS, OTHER_SERVERS],
    ...packHooks.map((
      { event, command, tool },
    ): Hook => [EVENT_NAMES[event], command, { timeout: 30 }, tool && `mcp__${SERVER}__${tool}`]),
  ];
  const setAside = setAsideCommands(input, TURN_STEPS).map(([event, command]): SettingsEntry => ({
    kind: "handler",
    path: ["hooks", event],
    value: { type: "command", command, timeout: event === "SessionEnd" ? MAX_SESSION_END_SECONDS : 30 },
  }));
  return fromEntries([...entriesOf(hooksTable(hooks, kevin, `--home=${policy.home}`)), ...setAside]);
}

/** The entries of the user's own `hooks.json`. They run in every folder, so none blocks a call when it fails. */
export function linkedHooksFile(kevin: string): JsonObject {
  const hooks = CORE_HOOKS.map((
    [event, name, { onFailure: _, ...settings }, matcher],
  ): Hook => [event, name, settings, matcher]);
  return hooksTable(hooks, kevin, "--linked");
}
