/** Keeps the index up to date while the server runs, because the prompt hook only reads it. @module */
import { writeDerived } from "../home/derived_files.ts";
import { ifAccessible } from "../home/disk.ts";
import { messageOf } from "../home/error.ts";
import { fileInfo } from "../home/files.ts";
import type { Home } from "../home/home.ts";
import { LAYOUT } from "../home/layout.ts";
import { ruleStamps } from "../home/rules_stamp.ts";
import { isWatched, keepWatching } from "../home/watch.ts";
import { openHome } from "../policy/open_home.ts";
import { INDEX_FILE } from "./store.ts";
import { withCurrentIndex } from "./update.ts";

/** How long after a change the index is updated. By then the file's stamp has settled, so it is read only once. */
const DELAY_MS = 2100;
/** The pause is also this many times the last update's time, so that a stream of changes cannot keep a core busy. */
const REST_FACTOR = 10;
const MAX_DELAY_MS = 30_000;
/** How often the server looks for what the watcher does not report. */
const CHECK_MS = 15_000;

/** Brings the index up to date, and does so again shortly after each change to the home's files. */
export function keepIndexWarm(home: Home): Promise<void> {
  const update = (current: Home): Promise<void> => withCurrentIndex(current, { isBackground: true }, () => {});
  let [isPlanned, lastMs, forgotten] = [false, 0, ruleStamps(home).forgotten];
  const updateAgain = async (): Promise<void> => {
    [isPlanned, forgotten] = [false, ruleStamps(home).forgotten];
    // The deny rules may have changed since the server started.
    const current = openHome(home.root);
    // Where the index cannot be stored, each update would build a whole one in memory for nothing.
    if (!writeDerived(home, `${LAYOUT.cache}/writable`, "")) return;
    const started = performance.now();
    await update(current);
    lastMs = performance.now() - started;
  };
  const plan = (): void => {
    if (isPlanned) return;
    isPlanned = true;
    const delay = Math.min(MAX_DELAY_MS, DELAY_MS + REST_FACTOR * lastMs);
    Deno.unrefTimer(setTimeout(() => updateAgain().catch((error) => console.error(messageOf(error))), delay));
  };
  const isUsable = (): boolean => Boolean(fileInfo(home, INDEX_FILE)) && ruleStamps(home).forgotten === forgotten;
  keepWatching(home, plan);
  Deno.unrefTimer(setInterval(() => (isWatched(home) && ifAccessible(isUsable)) || plan(), CHECK_MS));
  return update(home);
}
