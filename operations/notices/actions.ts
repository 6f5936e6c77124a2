import type { Action } from "../action.ts";

/** The commands and tools for notices. */
export const NOTICE_ACTIONS: Action[] = [];
