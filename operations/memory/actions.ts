import type { Action } from "../action.ts";
import { CAPTURE_ACTIONS } from "./capture_actions.ts";
import { COMPILE_ACTIONS } from "./compile/actions.ts";
import { FORGET_ACTIONS } from "./forget/actions.ts";
import { LESSON_ACTIONS } from "./lesson_actions.ts";
import { LINT_ACTIONS } from "./lint/actions.ts";

/** The commands and tools for memory. */
export const MEMORY_ACTIONS: Action[] = [
  ...CAPTURE_ACTIONS,
  ...LESSON_ACTIONS,
  ...COMPILE_ACTIONS,
  ...LINT_ACTIONS,
  ...FORGET_ACTIONS,
];
