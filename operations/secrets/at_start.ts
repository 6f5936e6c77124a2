import type { StartPart } from "../start_part.ts";

/** What a new session is told of account. */
export const accountAtStart: StartPart = () => ({});
