import type { JsonObject } from "../../home/json.ts";
import { fromEntries } from "../../home/merge/entries.ts";
import { shellWord } from "../../home/text.ts";
import { EVENT_NAMES } from "../common/hook_tables.ts";
import type { WiringInput } from "../wiring.ts";
import { SERVER } from "./projection/tools.ts";

type Hook = [event: string, command: string, settings: JsonObject, matcher?: string];

/** Matches the tools of every MCP server but Kevin's, which checks the policy itself. Codex has no negative lookahead. */
const OTHER_SERVERS = `^mcp__(${
  [...`${SERVER}__`].map((last, at, all) => `${all.slice(0, at).join("")}[^${last}]`).join("|")
})`;

const GUARD_SETTINGS = { timeout: 30, onFailure: "block" };

/** The hooks of a home, and of linked folders. */
const CORE_HOOKS: Hook[] = [
  // Session start limits its own size. It includes the identity files, which exceed Codex's default limit.
  ["SessionStart", "session-start", { timeout: 60, additionalContextLimit: 0 }],
  ["UserPromptSubmit", "prompt-context", { timeout: 5 }],
  ["PreToolUse", "guard", GUARD_SETTINGS, "Bash|apply_patch"],
  ["Stop", "session-capture", { timeout: 30 }],
  ["PreCompact", "session-capture", { timeout: 30 }],
  // This is the longest timeout that Codex allows for this event.
  ["SessionEnd", "session-capture", { timeout: 3 }],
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
export function hooksFile({ kevin, policy, packHooks }: WiringInput): JsonObject {
  const hooks: Hook[] = [
    ...CORE_HOOKS,
    // This is there even while no rule needs it, because Codex would skip a hook that came with a new rule.
    ["PreToolUse", "guard", GUARD_SETTINGS, OTHER_SERVERS],
    ...packHooks.map((
      { event, command, tool },
    ): Hook => [EVENT_NAMES[event], command, { timeout: 30 }, tool && `mcp__${SERVER}__${tool}`]),
  ];
  return hooksTable(hooks, kevin, `--home=${policy.home}`);
}

/** The entries of the user's own `hooks.json`. They run in every folder, so none blocks a call when it fails. */
export function linkedHooksFile(kevin: string): JsonObject {
  const hooks = CORE_HOOKS.map((
    [event, name, { onFailure: _, ...settings }, matcher],
  ): Hook => [event, name, settings, matcher]);
  return hooksTable(hooks, kevin, "--linked");
}
