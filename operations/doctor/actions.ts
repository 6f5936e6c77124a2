import type { Action } from "../action.ts";

/** The commands and tools for doctor. */
export const DOCTOR_ACTIONS: Action[] = [];
