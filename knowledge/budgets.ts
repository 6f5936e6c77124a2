import { LAYOUT } from "../home/layout.ts";

/** The limit, in characters, of each file that every session loads. */
export const LOADED_BUDGETS: Readonly<Record<string, number>> = {
  [LAYOUT.manual]: 12_000,
  [LAYOUT.soul]: 4000,
  [LAYOUT.identity]: 4000,
  [LAYOUT.user]: 4000,
  [LAYOUT.catalogue]: 4000,
  [LAYOUT.memory]: 6000,
  [LAYOUT.taskSummary]: 6000,
};

/** The limit, in characters, of a compiled page's body. Its sources and replaced lines do not count. */
export const PAGE_BUDGET = 10_000;
