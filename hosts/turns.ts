import { type HostName, loadFromEachHost } from "./mod.ts";
import type { HostTurns } from "./turn.ts";

/** How to read each host's turns. */
export const TURNS: Record<HostName, HostTurns> = await loadFromEachHost((host) => import(`./${host}/turns.ts`));

/** The id of a tool call, from an MCP call's `_meta`. The host gives hooks the same id. */
export function callIdIn(meta: Record<string, unknown>): string | undefined {
  return Object.values(TURNS).map(({ callField }) => meta[callField]).find((id) => typeof id === "string");
}
