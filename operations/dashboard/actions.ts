import type { Action } from "../action.ts";

/** The commands and tools for dashboard. */
export const DASHBOARD_ACTIONS: Action[] = [];
