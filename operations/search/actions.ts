import type { Action } from "../action.ts";

/** The commands and tools for search. */
export const SEARCH_ACTIONS: Action[] = [];
