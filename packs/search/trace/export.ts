/** When the outbox is sent: after Stop, by the home's server, or after a search that no Stop will follow. @module */
import { readSettings } from "../settings.ts";
import { filesIn, makeFolder } from "./folder.ts";
import { outboxFolder, readSetbacks } from "./outbox.ts";
import type { Scope } from "../scope.ts";

const UNWATCHED_MS = 20_000;
const WATCHED_MS = 1000;
const REST_MS = 5 * 60_000;

/** Sends what waits, if anything does. */
export async function exportTraces({ places, readKeys }: Scope, patienceMs = UNWATCHED_MS): Promise<void> {
  if (filesIn(outboxFolder(places.traces)).length === 0) return;
  const { sendWaiting } = await import("./send.ts");
  await sendWaiting({ places, settings: readSettings(places.settings), keys: readKeys() }, patienceMs);
}

/** Sends while someone waits: briefly, and not at all for a while after an endpoint has been slow. */
export async function exportBriefly(scope: Scope): Promise<void> {
  const wasSlow = readSetbacks(scope.places.traces)
    .some(({ code, at }) => code === "search_timeout" && Date.now() - at < REST_MS);
  if (!wasSlow) await exportTraces(scope, WATCHED_MS);
}

/** Sends what waits, then each record as it is queued. The home's hooks have no network, so its server does this. */
export async function exportContinually(scope: Scope, onError: (error: unknown) => void): Promise<void> {
  const { otlp, forwardTo } = readSettings(scope.places.settings);
  if (!otlp && !forwardTo) return exportTraces(scope);
  const folder = outboxFolder(scope.places.traces);
  makeFolder(folder);
  using watcher = Deno.watchFs(folder, { recursive: false });
  await exportTraces(scope).catch(onError);
  // One record raises several events, and one that could not be sent waits for the next record.
  const seen = new Set<string>();
  for await (const { kind } of watcher) {
    if (kind === "access" || kind === "remove") continue;
    const waiting = filesIn(folder);
    if (waiting.every((path) => seen.has(path))) continue;
    seen.clear();
    for (const path of waiting) seen.add(path);
    await exportTraces(scope).catch(onError);
  }
}
