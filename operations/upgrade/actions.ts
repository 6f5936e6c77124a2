import type { Action } from "../action.ts";

/** The commands and tools for upgrade. */
export const UPGRADE_ACTIONS: Action[] = [];
