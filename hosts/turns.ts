import { type HostName, loadFromEachHost } from "./mod.ts";
import type { HostTurns } from "./turn.ts";

/** How to follow each host's turns. */
export const TURNS: Record<HostName, HostTurns> = await loadFromEachHost((host) => import(`./${host}/turns.ts`));

/** The id of a tool call, as the host gave it to the hook. */
export function callIdIn(meta: Record<string, unknown>): string | undefined {
  return Object.values(TURNS).map(({ callField }) => meta[callField]).find((id) => typeof id === "string");
}
