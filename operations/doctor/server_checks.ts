/** The doctor's checks of the home's other MCP servers. @module */
import { canonicalJson } from "../../home/merge/entries.ts";
import { counted } from "../../home/text.ts";
import { finding } from "../../hosts/checkup.ts";
import { HOSTS } from "../../hosts/mod.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { type Policy, readPolicy } from "../../policy/policy.ts";
import { bindingOf, readBindings } from "../../servers/bindings.ts";
import { readServerList, SERVER_LIST, type ServerEntry, visible } from "../../servers/entries.ts";
import { bindAdvice } from "../../servers/launch.ts";
import { probeServer } from "../../servers/probe.ts";
import { settleRules } from "../../servers/rules.ts";
import { wiredServers } from "../../servers/wired.ts";
import { wiringInput } from "../../setup/reconciler/wiring_input.ts";
import { recordTools, register, staleRegistries, wireServers } from "../../setup/servers/binding.ts";
import { writtenKeys } from "../../setup/servers/status.ts";
import { readWiringState } from "../../setup/wiring_state.ts";
import { type Check, type RepairableFinding, RUN_FIX } from "./check.ts";

/** The name of the check that starts each server. */
export const SERVER_STARTS = "servers start";

function checkList(root: string, tools: readonly ToolSummary[]): RepairableFinding[] {
  const { entries, problem } = readServerList(root);
  if (problem) return [finding("list", problem, "Then run `kevin init`.")];
  const { hosts = [], kevin = "" } = readWiringState(root) ?? {};
  const { servers } = wiredServers(readPolicy(root), kevin);
  const stale = staleRegistries(root, hosts, servers).map(([, { file }]) => file());
  if (entries.length + stale.length === 0) return [];
  const exposed = entries.filter(({ target }) => target && writtenKeys(root, target).length > 0);
  const input = wiringInput({ root, changes: [], notes: [] }, tools, kevin);
  const clashes = hosts.flatMap((host) => {
    const { clashingServers, serverRegistry } = WIRINGS[host];
    const own = [...clashingServers?.(input) ?? [], ...serverRegistry?.ownNames(root) ?? []];
    return servers.filter(({ name }) => own.includes(name))
      .map(({ name }) => `${HOSTS[host].title} uses your own definition of ${name}, which gets no key from the store.`);
  });
  return [
    {
      ...finding("launchers", stale.length > 0 && `Not as ${SERVER_LIST} says: ${stale.join(", ")}.`, RUN_FIX),
      repair: async () => (await register(root, hosts, servers)).join(" ") || undefined,
    },
    finding("names", clashes.join(" "), "Remove it from that host's settings, and run `kevin init`.", "warn"),
    finding(
      "keys",
      exposed.length > 0 &&
        `${SERVER_LIST} has a key of ${exposed.map(({ name }) => name).join(", ")}, and the agent can read it.`,
      "Store it with `kevin secret set NAME`, write ${NAME} in its place, and run `kevin server bind`.",
      "warn",
    ),
  ];
}

async function checkStart(policy: Policy, entry: ServerEntry, all: readonly ToolSummary[]): Promise<RepairableFinding> {
  const { home: root, rules } = policy;
  const { key, name } = entry;
  if (!entry.target) return finding(visible(key), entry.problem, `Correct it in ${SERVER_LIST}.`, "warn");
  const binding = bindingOf(readBindings(root), entry);
  if (!binding) return finding(name, "It is not bound on this machine as it is now.", bindAdvice(name), "warn");
  const { tools, problem, warning } = await probeServer(policy, name);
  if (problem) return finding(name, problem, `Put that right, or run \`kevin server remove ${name}\`.`);
  if (!tools) return { name, status: "pass", detail: "It answers, and asks for a sign-in, which each host does." };
  const detail = `${counted(tools.length, "tool")}: ${visible(tools.join(", "))}`;
  if (canonicalJson(settleRules(rules, name, tools)) !== canonicalJson(settleRules(rules, name, binding.tools))) {
    return {
      ...finding(name, `Its tools have changed, and a rule has a wildcard. It has ${detail}.`, RUN_FIX, "warn"),
      repair: async () => (recordTools(root, name, tools), void await wireServers(root, all)),
    };
  }
  return { name, status: warning ? "warn" : "pass", detail, fix: warning };
}

/** The checks of a home's servers. They find nothing in a home that has none. */
export function serverChecks(root: string, tools: readonly ToolSummary[]): Check[] {
  const startAll = (): Promise<RepairableFinding[]> =>
    Promise.all(readServerList(root).entries.map((entry) => checkStart(readPolicy(root), entry, tools)));
  return [{ name: "servers", run: () => checkList(root, tools) }, { name: SERVER_STARTS, run: startAll }];
}
