import type { Action } from "../action.ts";

/** The commands and tools for packs. */
export const PACK_ACTIONS: Action[] = [];
