import type { StartPart } from "../start_part.ts";

/** What a new session is told of memory. */
export const memoryAtStart: StartPart = () => ({});
