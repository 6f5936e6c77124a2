import { type HostName, loadFromEachHost } from "./mod.ts";
import type { HostTurns } from "./turn.ts";

/** How to read each host's turns. */
export const TURNS: Record<HostName, HostTurns> = await loadFromEachHost((host) => import(`./${host}/turns.ts`));

/** The id of a tool call, from an MCP call's `_meta` or else from its input. The host's hook has the same id. */
export function callIdIn(meta: Record<string, unknown>, input: object): string | undefined {
  const hosts = Object.values(TURNS);
  return [
    ...hosts.map(({ callField }) => callField && meta[callField]),
    ...hosts.map(({ ticketOf }) => ticketOf?.(input)),
  ]
    .find((id) => typeof id === "string");
}
