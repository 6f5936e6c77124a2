/** Gives Codex the home's other MCP servers. @module */
import { join } from "path";
import { textOrEmpty } from "../../../home/disk.ts";
import { KevinError } from "../../../home/error.ts";
import { isObject, type Json, type JsonObject, parseJson, valueAt } from "../../../home/json.ts";
import { LAYOUT } from "../../../home/layout.ts";
import { entriesOf } from "../../../home/merge/entries.ts";
import { parseToml } from "../../../home/merge/toml_text.ts";
import { matchesTool, type Rule, strongest } from "../../../policy/rule.ts";
import { SERVER } from "../../server_name.ts";
import { isLauncher } from "../../servers.ts";
import type { WiredServer, WiringInput } from "../../wiring.ts";
import { CONFIG } from "../manifest.ts";
import { userFile } from "../user_files.ts";

const MODES = { allow: "approve", ask: "prompt" } as const;

function tablesIn(config: Json | undefined): JsonObject {
  const tables = valueAt(config, "mcp_servers");
  return isObject(tables) ? tables : {};
}

function appliedTables({ policy }: WiringInput): JsonObject {
  return tablesIn(parseJson(textOrEmpty(join(policy.home, LAYOUT.applied, CONFIG))));
}

function userTables(): JsonObject {
  try {
    return tablesIn(parseToml(textOrEmpty(userFile("config.toml")), "config.toml"));
  } catch (error) {
    if (!(error instanceof KevinError)) throw error;
    return {};
  }
}

/** The tables of the servers that the user, and not Kevin, has defined in the home's configuration. */
export function ownTables(input: WiringInput): JsonObject {
  const applied = appliedTables(input);
  const isOwn = ([name, table]: [string, Json]): boolean =>
    name !== SERVER && !isLauncher(valueAt(table, "args")) &&
    ["command", "url"].some((key) => ![undefined, valueAt(applied, name, key)].includes(valueAt(table, key)));
  return Object.fromEntries(Object.entries(tablesIn(input.read(CONFIG))).filter(isOwn));
}

/** The names of the home's servers that the user has also defined for Codex, whose own definition then stays. */
export function clashingServers(input: WiringInput): string[] {
  if (input.servers.length === 0) return [];
  const [own, user] = [ownTables(input), userTables()];
  // Codex merges the user's table with the home's. It does not start with both a command and a URL, and would send the
  // user's headers to the home's URL.
  return input.servers.filter(({ name, start }) =>
    name in own || (name in user && valueAt(user, name, "url") !== ("url" in start ? start.url : undefined))
  ).map(({ name }) => name);
}

/** The home's servers that Kevin defines for Codex. */
export function projectedServers(input: WiringInput): WiredServer[] {
  const clashing = clashingServers(input);
  return input.servers.filter(({ name }) => !clashing.includes(name));
}

function serverTable(server: WiredServer, present: Json | undefined, rules: Rule[]): Json {
  const { name, start, decision, tools, timeoutMs } = server;
  // A tool that the user once approved for good has a mode of its own, which would beat the server's.
  const asked = Object.keys(valueAt(present, "tools") ?? {})
    .filter((tool) => strongest(rules, (rule) => matchesTool(rule, `mcp__${name}__${tool}`))?.decision === "ask");
  const decided = Object.entries({ ...Object.fromEntries(asked.map((tool) => [tool, "ask" as const])), ...tools });
  return {
    ..."url" in start
      ? { url: start.url }
      : { command: start.command[0]!, args: start.command.slice(1), env_vars: start.variables },
    ...decision === "deny" ? { enabled: false } : { default_tools_approval_mode: MODES[decision] },
    ...timeoutMs && { tool_timeout_sec: Math.ceil(timeoutMs / 1000) },
    disabled_tools: decided.filter(([, own]) => own === "deny").map(([tool]) => tool),
    tools: Object.fromEntries(
      decided.flatMap(([tool, own]) => own === "deny" ? [] : [[tool, { approval_mode: MODES[own] }]]),
    ),
  };
}

/** Codex's tables for the home's servers. */
export function serverTables(input: WiringInput): Record<string, JsonObject> {
  const [present, applied, own] = [tablesIn(input.read(CONFIG)), appliedTables(input), ownTables(input)];
  // What the user or Codex added to the table of a server that has gone stays, and Codex does not start if a table has
  // no command.
  const leftOver = Object.keys(applied).filter((name) =>
    name !== SERVER && !(name in own) && !input.servers.some((server) => server.name === name) &&
    entriesOf(present[name] ?? {}).some(({ path }) => valueAt(applied[name], ...path) === undefined)
  );
  return Object.fromEntries([
    ...leftOver.map((name) => [name, { command: "false", enabled: false }]),
    ...projectedServers(input).map((server) => [
      server.name,
      serverTable(server, present[server.name], input.policy.rules),
    ]),
  ]);
}
