import type { Action } from "../action.ts";

/** The commands and tools for sessions. */
export const SESSION_ACTIONS: Action[] = [];
