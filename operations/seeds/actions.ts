import type { Action } from "../action.ts";

/** The commands and tools for seeds. */
export const SEED_ACTIONS: Action[] = [];
