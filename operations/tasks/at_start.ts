import type { StartPart } from "../start_part.ts";

/** What a new session is told of tasks. */
export const tasksAtStart: StartPart = () => ({});
