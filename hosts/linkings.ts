import type { HostLinking } from "./linking.ts";
import { type HostName, loadFromEachHost } from "./mod.ts";

/** How each host is wired in a linked folder. */
export const LINKINGS: Record<HostName, HostLinking> = await loadFromEachHost((host) => import(`./${host}/linking.ts`));
