/** Binds servers on this machine, and brings the hosts' wiring up to date with the bindings. @module */
import { isFileError } from "../../home/disk.ts";
import { KevinError, messageOf } from "../../home/error.ts";
import { type HostName, HOSTS } from "../../hosts/mod.ts";
import type { ServerRegistry } from "../../hosts/servers.ts";
import type { WiredServer } from "../../hosts/wiring.ts";
import { WIRINGS } from "../../hosts/wirings.ts";
import type { ToolSummary } from "../../policy/action.ts";
import { type Policy, readPolicy } from "../../policy/policy.ts";
import { type Binding, readBindings, writeBindings } from "../../servers/bindings.ts";
import { needsHome, pinCode } from "../../servers/code.ts";
import type { UsableEntry } from "../../servers/entries.ts";
import { destinationDigest, expandedWords } from "../../servers/launch.ts";
import { wiredServers } from "../../servers/wired.ts";
import { applyPlan } from "../reconciler/apply.ts";
import { planHome } from "../reconciler/plan_home.ts";
import { readWiringState } from "../wiring_state.ts";

/** A binding for an entry and its code as they are now. */
export function newBinding(policy: Policy, entry: UsableEntry, secrets: string[], isAdopted = false): Binding {
  const words = expandedWords(policy, entry.target);
  const runsInHome = words.length > 0 && (isAdopted || needsHome(policy.home, words));
  const code = pinCode(policy, words, runsInHome);
  const destination = secrets.length > 0 ? destinationDigest(policy, entry.target, secrets) : undefined;
  return { digest: entry.digest, secrets, destination, runsInHome, code, ...isAdopted && { isAdopted } };
}

/** Records the tools that a bound server has. */
export function recordTools(root: string, name: string, tools: string[]): void {
  const bindings = readBindings(root);
  if (bindings.servers[name]) bindings.servers[name].tools = tools;
  writeBindings(root, bindings);
}

/** The user's files, of these hosts, that do not give the home at `root` exactly these servers. */
export function staleRegistries(
  root: string,
  hosts: readonly HostName[],
  servers: WiredServer[],
): [HostName, ServerRegistry][] {
  return hosts.flatMap((host): [HostName, ServerRegistry][] => {
    const registry = WIRINGS[host]?.serverRegistry;
    try {
      return !registry || registry.isCurrent(root, servers) ? [] : [[host, registry]];
    } catch (error) {
      if (!(error instanceof KevinError || isFileError(error))) throw error;
      return servers.length > 0 ? [[host, registry!]] : [];
    }
  });
}

/** Gives the home at `root` these servers in the hosts' own files. Returns what the user should know. */
export async function register(root: string, hosts: readonly HostName[], servers: WiredServer[]): Promise<string[]> {
  const problems: string[] = [];
  for (const [host, registry] of staleRegistries(root, hosts, servers)) {
    await registry.write(root, servers).catch((error) => {
      if (!(error instanceof KevinError || isFileError(error))) throw error;
      problems.push(
        `${HOSTS[host].title}'s MCP servers are left as they were. ${messageOf(error)} Run \`kevin init\`.`,
      );
    });
  }
  return problems;
}

/** Wires the bound servers into each host. `reviewedList` is the list's digest, if the user has now seen all of it. */
export async function wireServers(
  root: string,
  tools: readonly ToolSummary[],
  reviewedList?: string,
): Promise<string[]> {
  const plan = await planHome(root, { tools, reviewedList });
  await applyPlan(plan);
  const { hosts, kevin } = readWiringState(root)!;
  return [...plan.notes, ...await register(root, hosts, wiredServers(readPolicy(root), kevin).servers)];
}
