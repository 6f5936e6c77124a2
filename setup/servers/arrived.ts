/** Keeps a host that reads `.mcp.json` by itself from starting an entry that came from another clone. @module */
import { bindingOf, type Bindings, readBindings, writeBindings } from "../../servers/bindings.ts";
import { readServerList, type ServerEntry } from "../../servers/entries.ts";
import { readWiringState } from "../wiring_state.ts";

/** The digests of the entries that are known to have arrived, now or earlier. */
export async function arrivedDigests(root: string, entries: ServerEntry[], bindings: Bindings): Promise<string[]> {
  const unknown = entries.filter((entry) => !bindingOf(bindings, entry) && !bindings.arrived.includes(entry.digest));
  if (unknown.length === 0) return bindings.arrived;
  const found = await (await import("../../servers/arrivals.ts")).findArrivals(root, unknown);
  return [...bindings.arrived, ...found.map(({ digest }) => digest)];
}

/** Records the entries that have arrived. A home whose list was never reviewed keeps the servers that it has. */
export async function recordArrivals(root: string): Promise<void> {
  const state = readWiringState(root);
  if (state?.home !== root || state.serverList === undefined) return;
  const bindings = readBindings(root);
  const arrived = await arrivedDigests(root, readServerList(root).entries, bindings);
  if (arrived.length > bindings.arrived.length) writeBindings(root, { ...readBindings(root), arrived });
}
