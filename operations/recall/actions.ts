import type { Action } from "../action.ts";

/** The commands and tools for recall. */
export const RECALL_ACTIONS: Action[] = [];
