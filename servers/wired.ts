/** The home's servers in the one form that each host's wiring takes. @module */
import { isCredential } from "../home/redaction/credential.ts";
import type { WiredServer, WiringInput } from "../hosts/wiring.ts";
import type { Policy } from "../policy/policy.ts";
import { bindingOf, type Bindings, readBindings } from "./bindings.ts";
import { readServerList, referencesOf, type Target } from "./entries.ts";
import { settleRules, unaskedTools } from "./rules.ts";
import { INHERITED_VARIABLES } from "./variables.ts";

/** The address of a server that a host can reach by itself, and sign the user in to. It must not hold a key. */
function plainAddress(target: Target): string | undefined {
  if (target.transport !== "http" || Object.keys(target.headers).length > 0) return undefined;
  const url = URL.parse(target.url);
  const mayHoldKey = !url || url.username || url.password || target.url.includes("${") ||
    isCredential("URL", target.url) || /[\w-]{32}/.test(url.pathname + url.search) ||
    [...url.searchParams].some(([name, value]) => isCredential(name, value) || /key|token|secret/i.test(name));
  return mayHoldKey ? undefined : target.url;
}

/** The servers that are bound on this machine, and the entries that a host must not start by itself. */
export function wiredServers(
  policy: Policy,
  kevin: string,
  bindings: Bindings = readBindings(policy.home),
): Pick<WiringInput, "servers" | "withheldEntries"> {
  const servers: WiredServer[] = [];
  const withheldEntries: string[] = [];
  for (const entry of readServerList(policy.home).entries) {
    const { key, name, digest, target, timeoutMs } = entry;
    const binding = bindingOf(bindings, entry);
    if (!binding) {
      if (bindings.arrived.includes(digest) || Object.hasOwn(bindings.servers, name)) withheldEntries.push(key);
      continue;
    }
    if (!target) continue;
    const rules = settleRules(policy.rules, name, binding.tools);
    const [url, unasked] = [plainAddress(target), unaskedTools(rules)];
    const command = [`${kevin}/bin/kevin`, "server", "run", name, `--home=${policy.home}`];
    if (unasked.length > 0) command.push(`--unasked=${unasked}`);
    const referred = referencesOf(target).filter((variable) => !binding.secrets.includes(variable));
    const variables = [...new Set([...INHERITED_VARIABLES, ...referred])];
    // A remote server inherits nothing, so with no key Claude Code keeps its own connection and sign-in.
    const replacesEntry = target.transport === "stdio" || binding.secrets.length > 0;
    if (replacesEntry) withheldEntries.push(key);
    servers.push({ name, start: url ? { url } : { command, variables }, ...rules, timeoutMs, replacesEntry });
  }
  return { servers, withheldEntries };
}
