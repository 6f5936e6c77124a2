import { LAYOUT } from "../home/layout.ts";

/** The most characters that each file which every session loads should have. */
export const LOADED_BUDGETS: Readonly<Record<string, number>> = {
  [LAYOUT.manual]: 12_000,
  [LAYOUT.soul]: 4000,
  [LAYOUT.identity]: 4000,
  [LAYOUT.user]: 4000,
  [LAYOUT.catalogue]: 4000,
  [LAYOUT.memory]: 6000,
  [LAYOUT.taskSummary]: 6000,
};

/** The most characters in a compiled page, without its sources and its replaced lines. */
export const PAGE_BUDGET = 10_000;
