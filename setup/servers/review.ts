/**
 * The servers' part of `init`, `setup` and `upgrade`. An entry that was written in this clone is shown in the plan and
 * bound, with no key. One that came from another clone waits for `kevin server bind`.
 * @module
 */
import { ifPresent, stat } from "../../home/disk.ts";
import { KevinError } from "../../home/error.ts";
import { valueAt } from "../../home/json.ts";
import { canonicalJson } from "../../home/merge/entries.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../../hosts/mod.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { readPolicy, stringsAt } from "../../policy/policy.ts";
import {
  bindingOf,
  bindingsFile,
  formerPath,
  hasBindings,
  readBindings,
  writeBindings,
} from "../../servers/bindings.ts";
import { listDigest, readServerList, SERVER_LIST, visible } from "../../servers/entries.ts";
import { bindAdvice } from "../../servers/launch.ts";
import { probeServer } from "../../servers/probe.ts";
import { partialRules } from "../../servers/rules.ts";
import { wiredServers } from "../../servers/wired.ts";
import { userSettings } from "../reconciler/user_settings.ts";
import { readWiringState } from "../wiring_state.ts";
import { arrivedDigests } from "./arrived.ts";
import { newBinding, recordTools, register, staleRegistries, wireServers } from "./binding.ts";
import { shownTarget, storedKeysNamed } from "./status.ts";

/** Changes to the bindings and the hosts' own files. `lines` describe them, and `apply` returns what went wrong. */
export interface ServerPlan {
  lines: string[];
  notes: string[];
  apply(): Promise<string[]>;
}

/** What the user answered when Claude Code asked about an entry, if they did. */
function answerToHost(root: string, key: string): boolean | undefined {
  const files = userSettings(root);
  const lists = (name: string): boolean => files.some((file) => stringsAt(file, name).includes(key));
  if (lists("disabledMcpjsonServers")) return false;
  const [, local] = files;
  const isApproved = stringsAt(local, "enabledMcpjsonServers").includes(key) ||
    valueAt(local.value, "enableAllProjectMcpServers") === true;
  return isApproved || undefined;
}

/** Claude Code gave a server all of its own variables, so one that worked before an upgrade may now lack its key. */
function inheritanceNote(name: string): string {
  return `The MCP server ${name} no longer inherits all of your variables. If it needs one, add "NAME": "\${NAME}" to ` +
    `its "env" in ${SERVER_LIST}, and run \`kevin init\`. \`kevin doctor\` shows whether it starts.`;
}

/** Plans the bindings of the home at `root`. Apply it after the home's own plan. */
export async function planServers(
  root: string,
  { hosts, kevin, tools }: { hosts: HostName[]; kevin: string; tools: readonly ToolSummary[] },
): Promise<ServerPlan> {
  const [policy, state, former] = [readPolicy(root), readWiringState(root), formerPath(root)];
  const { entries, problem } = readServerList(root);
  const before = readBindings(former && !hasBindings(root) ? former : root);
  const isFirstReview = state !== undefined && state.serverList === undefined;
  const bindings = {
    servers: Object.fromEntries(
      Object.entries(before.servers).filter(([name]) => problem || entries.some((entry) => entry.name === name)),
    ),
    arrived: await arrivedDigests(root, entries, before),
  };
  const [lines, notes] = [[] as string[], problem ? [`${problem} Until then, no host gets its servers.`] : []];
  for (const entry of entries.filter((entry) => !bindingOf(before, entry))) {
    const { key, name, digest } = entry;
    const answer = answerToHost(root, key);
    const isAdopted = isFirstReview && answer === true;
    if (isAdopted) bindings.arrived = bindings.arrived.filter((other) => other !== digest);
    if (!entry.target) notes.push(`Kevin cannot start "${visible(key)}" of ${SERVER_LIST}. ${entry.problem}`);
    else if (bindings.arrived.includes(digest)) {
      notes.push(`The MCP server ${name} came from another clone, and does not run. ${bindAdvice(name)}`);
    } else if (answer !== false) {
      try {
        bindings.servers[name] = newBinding(policy, entry, [], isFirstReview);
      } catch (error) {
        if (!(error instanceof KevinError)) throw error;
        notes.push(`The MCP server ${name} is not bound. ${error.message}`);
        continue;
      }
      lines.push(`  let     each host start the MCP server ${name}: ${shownTarget(root, entry.target)}`);
      if (isFirstReview && entry.target.transport === "stdio") notes.push(inheritanceNote(name));
      const keys = new Set([...storedKeysNamed(root, entry.target), ...before.servers[name]?.secrets ?? []]);
      if (keys.size > 0) notes.push(`${name} gets ${[...keys].join(", ")} once you run \`kevin server bind ${name}\`.`);
    }
  }
  const { servers } = wiredServers(policy, kevin, bindings);
  const unlisted = servers.filter(({ name, start }) =>
    "command" in start && !bindings.servers[name]!.tools && partialRules(policy.rules, name).length > 0
  );
  lines.push(
    ...unlisted.map(({ name }) => `  start   ${name} once, to match its tools with the rules that have a wildcard`),
    ...staleRegistries(root, hosts, servers)
      .map(([host, { file }]) => `  update  ${HOSTS[host].title}'s MCP servers for this folder, in ${file()}`),
  );
  const reviewedList = listDigest(root);
  const hasChanged = canonicalJson(bindings) !== canonicalJson(readBindings(root));
  if (lines.length === 0 && (hasChanged || reviewedList !== (state?.serverList ?? ""))) {
    lines.push("  update  this machine's record of the MCP servers");
  }
  return {
    lines,
    notes,
    async apply(): Promise<string[]> {
      if (lines.length === 0) return [];
      if (hasChanged) writeBindings(root, bindings);
      if (former) ifPresent(() => Deno.removeSync(bindingsFile(former)));
      const problems = former ? await register(former, hosts, []) : [];
      for (const { name } of unlisted) {
        const { tools, problem } = await probeServer(policy, name);
        if (tools) recordTools(root, name, tools);
        if (problem) problems.push(`The MCP server ${name} did not start. ${problem}`);
      }
      const said = await wireServers(root, tools, reviewedList);
      return [...problems, ...said.filter((note) => note.includes("MCP server"))];
    },
  };
}

/** Plans to take a home's servers out of the hosts' own files. `paths` are its records, for the caller to remove. */
export function planUnbinding(root: string): Omit<ServerPlan, "notes"> & { paths: string[] } {
  return {
    lines: staleRegistries(root, HOST_NAMES, [])
      .map(([, { file }]) => `  remove  Kevin's launchers of MCP servers from ${file()}`),
    paths: [bindingsFile(root)].filter(stat),
    apply: () => register(root, HOST_NAMES, []),
  };
}
