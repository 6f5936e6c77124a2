/** Tells the guard when Kevin last added restrictions by itself, which a running host takes a moment to load. @module */
import { ifAccessible, replaceFile } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";

/** Records that restrictions have just been added to the wiring of a home or of its links. */
export function recordTightening(root: string): void {
  replaceFile(`${root}/${LAYOUT.tightened}`, "");
}

/** Waits until the last added restrictions are `reloadMs` old. A date in the future is a wrong clock, and is ignored. */
export async function untilHostHasReloaded(root: string, reloadMs: number): Promise<void> {
  const age = Date.now() - Number(ifAccessible(() => Deno.statSync(`${root}/${LAYOUT.tightened}`))?.mtime);
  if (age >= 0 && age < reloadMs) await new Promise((resolve) => setTimeout(resolve, reloadMs - age));
}
