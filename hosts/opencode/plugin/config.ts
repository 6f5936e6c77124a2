/** Turns the locked config of a home, or the user's own in a linked folder, into the one that a session runs with. @module */
import { readFileSync } from "node:fs";
import { LAYOUT } from "../../../home/layout.ts";
import { SERVER } from "../../server_name.ts";
import type { Kevin } from "./kevin.ts";
import { SKILL_FOLDER } from "./names.ts";
import type { Config } from "./opencode.ts";
import { addRules, type Rule } from "./permissions.ts";
import { LOCK, LOCK_NOTICE, type PluginSettings } from "./settings.ts";

/** OpenCode also ends a tool call after this time, and some take minutes. */
const CALL_TIMEOUT_MS = 600_000;
/** OpenCode waits as long for a server to start, and no launcher gives up on one that it reaches by its address. */
const REMOTE_TIMEOUT_MS = 60_000;

/** The program that OpenCode is to run as its shell. */
export function sandboxShell({ root }: Kevin): string {
  return `${root}/bin/sandbox`;
}

/** Gives a session Kevin's server and sandbox. */
export function connect(config: Config, kevin: Kevin, environment: Record<string, string> = {}): void {
  const command = [`${kevin.root}/bin/kevin`, "mcp", kevin.place];
  config.mcp = { ...config.mcp, [SERVER]: { type: "local", command, environment, timeout: CALL_TIMEOUT_MS } };
  config.shell = sandboxShell(kevin);
}

/** A skill is a slash command unless OpenCode has one of that name, as it has for `init`. This is the same command. */
function skillCommand(folder: string): { template: string; description?: string } {
  const [, fields = "", body] = /^(?:---\r?\n([^]*?)\n---\r?\n)?([^]*)/.exec(
    readFileSync(`${folder}/SKILL.md`, "utf8"),
  )!;
  return {
    description: /^description: (.*?\.)(?: |$)/m.exec(fields)?.[1],
    template: `${body}\n\nBase directory for this skill: ${folder}\n` +
      "Relative paths in this skill (e.g., scripts/, references/) are relative to this base directory.",
  };
}

/** Gives a session in a repository inside a home what OpenCode looks for only up to that repository's root. */
export function extendToHome(config: Config, home: string): void {
  config.instructions = [`${home}/${LAYOUT.manual}`, ...config.instructions ?? []];
  config.skills = { ...config.skills, paths: [...config.skills?.paths ?? [], `${home}/${SKILL_FOLDER}`] };
}

/** Gives a home's session its servers and rules, and takes out the lock. */
export function unlock(config: Config, kevin: Kevin, home: string, settings: PluginSettings, rules: Rule[]): void {
  // OpenCode goes on after an error here, so the changes are made on a copy and take effect together.
  const next = structuredClone(config);
  connect(next, kevin, settings.env);
  for (const [name, server] of Object.entries(settings.servers ?? {})) {
    next.mcp![name] = "url" in server
      ? { type: "remote", url: server.url, timeout: server.timeoutMs ?? REMOTE_TIMEOUT_MS }
      : { type: "local", command: server.args, timeout: server.timeoutMs ?? CALL_TIMEOUT_MS };
  }
  for (const { permission } of [next, ...Object.values(next.agent ?? {})]) delete permission?.[LOCK];
  addRules(next, rules);
  next.instructions = next.instructions?.filter((path) => path !== `${home}/${LOCK_NOTICE}`);
  next.command = { init: skillCommand(`${kevin.root}/skills/init`), ...next.command };
  // Formatters and language servers run a folder's own programs outside the sandbox, and the agent can write those.
  next.formatter = next.lsp = false;
  // A shared session shows what Kevin has added from memory.
  if (next.share === "auto") next.share = "manual";
  Object.assign(config, next);
}
