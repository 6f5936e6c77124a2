import type { Action } from "../action.ts";

/** The commands and tools for guard. */
export const GUARD_ACTIONS: Action[] = [];
