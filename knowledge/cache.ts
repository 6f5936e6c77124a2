/** Where what is derived from notes, lessons and pages is kept. @module */
import { LAYOUT } from "../home/layout.ts";

/** The folder of every knowledge cache. */
export const KNOWLEDGE_CACHE = `${LAYOUT.cache}/knowledge`;

/** Holds a mark for each lesson that this machine's banner has shown. */
export const SEEN_LESSONS = `${LAYOUT.local}/seen_lessons.json`;

/** What the model has been sent in each run of the compile skill. */
export const COMPILE_RUNS = `${KNOWLEDGE_CACHE}/runs.json`;

/** The folder of the tasks that compiling has proposed. */
export const PROPOSALS = `${LAYOUT.local}/proposals`;
