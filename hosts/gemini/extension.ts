/** The files of Kevin's extension for Gemini, in a home and for linked folders. @module */
import type { JsonObject } from "../../home/json.ts";
import { fromEntries } from "../../home/merge/entries.ts";
import { NETWORK_VARIABLES } from "../../home/network.ts";
import { shellWord } from "../../home/text.ts";
import { setAsideCommands } from "../common/set_aside.ts";
import type { HookEvent } from "../hooks.ts";
import { SERVER } from "../server_name.ts";
import type { WiredServer, WiringInput } from "../wiring.ts";
import { FILE_TOOLS, SHELL } from "./tool_calls.ts";

type Hook = [event: string, name: string, command: string, seconds: number, matcher?: string];

/** Gemini has no event after a compaction, and fires the one before it ahead of every request. */
const PACK_EVENTS: Partial<Record<HookEvent, string>> = {
  "session start": "SessionStart",
  "before tool": "BeforeTool",
  "turn end": "AfterAgent",
};

/** Gemini goes on when a hook times out, so the guard gets far longer than it can need. */
const GUARD_SECONDS = 3600;

/** Gemini blocks only on a status above 1 that comes with a message. */
const OR_BLOCK = `|| { echo "Kevin's guard did not run, so this is blocked. Run: kevin doctor" >&2; exit 2; }`;

/** Gemini takes a hook's error output for its reply if there is no other, as when the hook is killed. */
const BLOCK_IF_KILLED = `echo '{"decision":"deny","reason":"This result was not checked."}' >&2;`;

function setAsideHooks(home: WiringInput): Hook[] {
  return setAsideCommands(home, { BeforeAgent: "start", AfterTool: "check", AfterAgent: "end", SessionEnd: "end" })
    .map(([event, command]) => [event, "set-aside", command, 60, event === "AfterTool" ? `^${SHELL}$` : undefined]);
}

/**
 * The entries of `hooks.json`, for a home or else for linked folders, where a broken guard blocks nothing. The launcher
 * finds the home or the link from the launch folder.
 */
export function hooksFile(kevin: string, home?: WiringInput): JsonObject {
  const run = (name: string): string => `${shellWord(`${kevin}/bin/kevin`)} ${name} --hook-protocol=gemini`;
  const guard = `${run("guard")} ${home ? OR_BLOCK : "|| :"}`;
  const guarded = `^(${[SHELL, ...FILE_TOOLS.keys()].join("|")})$|^mcp_(?!${SERVER}_)`;
  const hooks: Hook[] = [
    ["BeforeAgent", "guard", guard, GUARD_SECONDS],
    ["BeforeAgent", "briefing", run("session-start"), 60],
    ["BeforeAgent", "memory", run("prompt-context"), 5],
    ["BeforeTool", "guard", guard, GUARD_SECONDS, guarded],
    ["AfterTool", "guard", home ? `${BLOCK_IF_KILLED} ${guard}` : guard, GUARD_SECONDS, "^(grep_search|glob)$"],
    ["AfterAgent", "capture", run("session-capture"), 30],
    ["SessionEnd", "capture", `${run("session-capture")} 2>/dev/null`, 30],
    ...home ? setAsideHooks(home) : [],
    ...(home?.packHooks ?? []).filter(({ event }) => PACK_EVENTS[event]).map(({ event, command, tool }): Hook => [
      PACK_EVENTS[event]!,
      command,
      run(command),
      30,
      tool && `^mcp_${SERVER}_${tool}$`,
    ]),
  ];
  return fromEntries(hooks.map(([event, name, command, seconds, matcher]) => ({
    kind: "handler",
    path: ["hooks", event],
    matcher,
    // The prompt's memory must not repeat what the briefing has just given.
    ...name === "memory" && { sequential: true },
    value: { type: "command", name: `kevin-${name}`, command, timeout: seconds * 1000 },
  })));
}

/** Gemini keeps from a server each variable that looks like a credential, unless its `env` names it. */
function passedOn(variables: readonly string[]): JsonObject {
  const filtered = variables.filter((name) =>
    /CERT|AUTH|PROXY|TOKEN|SECRET|KEY|PASSW|CRED|PRIVATE|_UR[IL]$|DSN|CONNECTION/i.test(name)
  );
  return Object.fromEntries(filtered.map((name) => [name, `\${${name}:-}`]));
}

function serverEntry({ start, timeoutMs }: WiredServer): JsonObject {
  return {
    ..."url" in start
      ? { httpUrl: start.url }
      : { command: start.command[0]!, args: start.command.slice(1), env: passedOn(start.variables) },
    ...timeoutMs && { timeout: timeoutMs },
  };
}

/** The entries of `gemini-extension.json`. */
export function extensionFile(name: string, kevin: string, servers: WiredServer[] = []): JsonObject {
  // The launcher finds the home from this variable, which Gemini sets only for hooks.
  const env = { ...passedOn([...NETWORK_VARIABLES, "SSH_AUTH_SOCK"]), CLAUDE_PROJECT_DIR: "${workspacePath}" };
  const others = servers.filter(({ decision }) => decision !== "deny");
  return {
    name,
    version: "1.0.0",
    mcpServers: {
      [SERVER]: { command: `${kevin}/bin/kevin`, args: ["mcp"], env },
      ...Object.fromEntries(others.map((server) => [server.name, serverEntry(server)])),
    },
  };
}
