import type { Powers } from "../../policy/roles.ts";

/** What the `search` role may reach, besides the hosts' transcripts. Never throws. */
export function machinePowers(): Powers {
  return {};
}
