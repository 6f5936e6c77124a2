/** What `kevin pack enable meaning` does once the model is there. @module */
import type { Call } from "../../policy/action.ts";
import { currentSources } from "../../recall/sources.ts";
import { createEmbedder } from "./embedder.ts";
import { runBatch, type Update } from "./update.ts";

/** Each thread holds its own copy of the model, so a small home gets only one. */
const [MAX_THREADS, FILES_PER_THREAD] = [4, 50];

/** Makes every vector that is missing. Each batch is saved, so an interrupted run loses about a second. */
export async function buildVectors({ home, terminal }: Call): Promise<void> {
  const total = (await currentSources(home)).size;
  const threads = Math.min(MAX_THREADS, navigator.hardwareConcurrency, 1 + Math.floor(total / FILES_PER_THREAD));
  using cleanup = new DisposableStack();
  const embedders = Array.from({ length: threads }, () => cleanup.use(createEmbedder()));
  const update: Update = { embedders, finished: new Set() };
  terminal.say("Making vectors, for pages and notes first. You can stop with Ctrl-C: Kevin goes on during sessions.");
  for (let left = 1; left > 0;) {
    left = await runBatch(home, update);
    terminal.progress("Files", total - left, total);
  }
}
