import type { PackActions } from "../pack.ts";
import { MODEL_FILES, modelFolder, pathIn, readIfIntact } from "./model.ts";

export default {
  actions: [],
  async download({ terminal }, from): Promise<void> {
    await (await import("./download.ts")).fetchModel(modelFolder(), { from, progress: terminal.progress });
  },
  async checkDownload(): Promise<string | undefined> {
    const files = await Promise.all(MODEL_FILES.map((file) => readIfIntact(pathIn(modelFolder(), file), file)));
    return files.every(Boolean) ? undefined : "The model is missing or damaged, so recall searches by words only.";
  },
  prepare: async (call) => (await import("./build.ts")).buildVectors(call),
  applyRules: async (home) => (await import("./update.ts")).eraseOldVectors(home),
  recall: {
    rankerFor: async (home) => (await import("./recall.ts")).rankerFor(home),
    onServe: async (home) => (await import("./recall.ts")).keepUp(home),
  },
} satisfies PackActions;
