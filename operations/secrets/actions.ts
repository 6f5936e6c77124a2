import type { Action } from "../action.ts";

/** The commands and tools for secrets. */
export const SECRET_ACTIONS: Action[] = [];
