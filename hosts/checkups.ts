import type { HostCheckup } from "./checkup.ts";
import { type HostName, loadFromEachHost } from "./mod.ts";

/** How the doctor checks each host. */
export const CHECKUPS: Record<HostName, HostCheckup> = await loadFromEachHost((host) => import(`./${host}/checkup.ts`));
