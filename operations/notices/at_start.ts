import type { StartPart } from "../start_part.ts";

/** What a new session is told of notices. */
export const noticesAtStart: StartPart = () => ({});
