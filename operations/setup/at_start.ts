import type { StartPart } from "../start_part.ts";

/** What a new session is told of wiring. */
export const wiringAtStart: StartPart = () => ({});
