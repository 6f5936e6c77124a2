import type { Action } from "../action.ts";

/** The commands and tools for memory. */
export const MEMORY_ACTIONS: Action[] = [];
