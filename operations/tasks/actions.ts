import type { Action } from "../action.ts";

/** The commands and tools for tasks. */
export const TASK_ACTIONS: Action[] = [];
