/** Sends the outbox: after the Stop hook, from a home's server, or after a search that no hook saw. @module */
import type { WebSearchScope } from "../scope.ts";
import { readSearchSettings } from "../settings.ts";
import { filesIn, makePrivateFolder } from "./json_files.ts";
import { outboxFolder, readExportFailures } from "./outbox.ts";

const BACKGROUND_TIMEOUT_MS = 20_000;
const FOREGROUND_TIMEOUT_MS = 1000;
const BACKOFF_MS = 5 * 60_000;

export async function exportTraces(
  { places, readKeys }: WebSearchScope,
  timeoutMs = BACKGROUND_TIMEOUT_MS,
): Promise<void> {
  if (filesIn(outboxFolder(places.traces)).length === 0) return;
  const { sendQueued } = await import("./send.ts");
  await sendQueued({ places, settings: readSearchSettings(places.settings), keys: readKeys() }, timeoutMs);
}

/** Sends with a short timeout, because a user is waiting. After a timeout it skips sending for five minutes. */
export async function exportBriefly(scope: WebSearchScope): Promise<void> {
  const wasSlow = readExportFailures(scope.places.traces)
    .some(({ code, at }) => code === "search_timeout" && Date.now() - at < BACKOFF_MS);
  if (!wasSlow) await exportTraces(scope, FOREGROUND_TIMEOUT_MS);
}

/** Sends the queued records, then each new one. The server does this because a home's hooks have no network. */
export async function exportContinually(scope: WebSearchScope, onError: (error: unknown) => void): Promise<void> {
  const { otlp, forwardTo } = readSearchSettings(scope.places.settings);
  if (!otlp && !forwardTo) return exportTraces(scope);
  const folder = outboxFolder(scope.places.traces);
  makePrivateFolder(folder);
  using watcher = Deno.watchFs(folder, { recursive: false });
  await exportTraces(scope).catch(onError);
  // Only a new file starts an export. One record raises several events, and a failed one must not cause a loop.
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
