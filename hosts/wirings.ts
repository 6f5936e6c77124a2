import { type HostName, loadFromEachHost } from "./mod.ts";
import type { HostWiring } from "./wiring.ts";

/** How each host is wired. */
export const WIRINGS: Record<HostName, HostWiring> = await loadFromEachHost((host) => import(`./${host}/wiring.ts`));
