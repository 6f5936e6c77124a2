import type { Action } from "../action.ts";
import { CAPTURE_ACTIONS } from "./capture_actions.ts";
import { LESSON_ACTIONS } from "./lesson_actions.ts";

/** The commands and tools for memory. */
export const MEMORY_ACTIONS: Action[] = [...CAPTURE_ACTIONS, ...LESSON_ACTIONS];
