import { ifAccessible } from "../../home/disk.ts";
import { LAYOUT } from "../../home/layout.ts";
import type { Pack } from "../pack.ts";
import { ENABLE_COMMAND, hasModel, modelFolder } from "./model.ts";

export const meaningPack = {
  name: "meaning",
  summary: "Let recall find text by its meaning, with a small English model that runs on this machine.",
  tools: {},
  offer: "Let recall find English text by its meaning? It downloads a 24 MB model from Hugging Face, once.",
  cache: `${LAYOUT.cache}/meaning`,
  ranksRecall: true,
  powers: () => ({ read: [modelFolder()] }),
  stepsLeft: () =>
    ifAccessible(hasModel) ? [] : [`In a terminal, run ${ENABLE_COMMAND}: it downloads the model to this machine.`],
} as const satisfies Pack;
